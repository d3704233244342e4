package scene

import (
	"slices"
	"strconv"
	"strings"
)

// An editor indexes a scene, so that an operation visits only its body, the children
// of one that is removed or renamed, and the ancestors of a new parent.
// A removed body stays in Bodies until the end.
type editor struct {
	*Scene
	gone     map[int]bool
	named    map[string][]int // an unsound scene may use a name twice
	children map[string][]int // those that have, or once had, each parent
	vacant   map[string][]int // for each primitive, the numbers that may be free, ascending; so may all past the last
	solids   int
}

func newEditor(s *Scene) *editor {
	e := &editor{Scene: s, gone: map[int]bool{}, named: map[string][]int{}, children: map[string][]int{}, vacant: map[string][]int{}}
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
	e.Bodies[i].Name, e.named[name] = name, append(e.named[name], i)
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
	e.vacate(name)
	slices.Sort(orphans)
	return slices.Compact(orphans)
}

// freeName returns the first of box, box_2, box_3 and so on that no body has.
func (e *editor) freeName(primitive string) string {
	numbers := e.vacant[primitive]
	if numbers == nil {
		numbers = []int{1}
	}
	for {
		name := primitive
		if numbers[0] > 1 {
			name += "_" + strconv.Itoa(numbers[0])
		}
		switch {
		case e.find(name) < 0:
			e.vacant[primitive] = numbers
			return name
		case len(numbers) > 1:
			numbers = numbers[1:]
		default:
			numbers[0]++
		}
	}
}

// vacate has freeName try a name again. To try one too many does no harm.
func (e *editor) vacate(name string) {
	for primitive, numbers := range e.vacant {
		n, _ := strconv.Atoi(strings.TrimPrefix(name, primitive+"_"))
		n = max(n, 1)
		if i, found := slices.BinarySearch(numbers, n); !found && i < len(numbers) {
			e.vacant[primitive] = slices.Insert(numbers, i, n)
		}
	}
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
