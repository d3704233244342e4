package scene

import "slices"

// An editor indexes a scene, so that an operation costs no more in a large one
// than in a small one. A removed body stays in Bodies until the end.
type editor struct {
	*Scene
	gone     map[int]bool
	named    map[string][]int // an unsound scene may use a name twice
	children map[string][]int // those that have, or once had, each parent
	taken    names
	solids   int
}

func newEditor(s *Scene) *editor {
	e := &editor{Scene: s, gone: map[int]bool{}, named: map[string][]int{}, children: map[string][]int{}, taken: names{}}
	for i := range s.Bodies {
		e.enter(i)
	}
	return e
}

func (e *editor) enter(i int) {
	b := &e.Bodies[i]
	e.name(i, b.Name)
	e.hang(i, b.Parent)
	e.solids += len(b.Geometry)
}

func (e *editor) name(i int, name string) {
	e.Bodies[i].Name, e.named[name], e.taken[name] = name, append(e.named[name], i), 1
}

func (e *editor) hang(i int, parent string) {
	e.Bodies[i].Parent, e.children[parent] = parent, append(e.children[parent], i)
}

// release takes a name from the last body that has it, and returns the bodies that this leaves without a parent.
func (e *editor) release(name string) (orphans []int) {
	if e.named[name] = e.named[name][:len(e.named[name])-1]; name == "" || e.find(name) >= 0 {
		return nil
	}
	orphans = slices.DeleteFunc(e.children[name], func(i int) bool { return e.gone[i] || e.Bodies[i].Parent != name })
	delete(e.children, name)
	delete(e.taken, name)
	slices.Sort(orphans)
	return slices.Compact(orphans)
}

// find returns the last body of a name, so that a duplicate can be renamed or removed, or else -1.
func (e *editor) find(name string) int {
	if found := e.named[name]; len(found) > 0 {
		return found[len(found)-1]
	}
	return -1
}

func (e *editor) parentOf(name string) string {
	if i := e.find(name); i >= 0 {
		return e.Bodies[i].Parent
	}
	return ""
}

func (e *editor) remaining(yield func(Body) bool) {
	for i := range e.Bodies {
		if !e.gone[i] && !yield(e.Bodies[i]) {
			return
		}
	}
}

func (e *editor) someNames() (some []string) {
	for b := range e.remaining {
		if some = append(some, b.Name); len(some) == 100 {
			break
		}
	}
	return some
}
