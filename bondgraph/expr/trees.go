package expr

// Trees turns expressions of the graph back into trees. So that no tree grows
// out of bounds, define is asked to name each large part that is used twice, and
// each very large one; it returns what is to stand for it.
func (g *Graph) Trees(roots []ID, leaf func(ID) *Node, define func(*Node) *Node) []*Node {
	const large, veryLarge = 16, 200
	order := g.Walk(roots, func(ID) bool { return true })
	uses, sizes, trees := make([]int, len(order)), make([]int, len(order)), make([]*Node, len(order))
	for _, id := range order {
		for _, arg := range g.Args(id) {
			uses[g.place(arg)]++
		}
	}
	for _, root := range roots {
		uses[g.place(root)]++
	}
	for place, id := range order {
		var args []*Node
		sizes[place] = 1
		for _, arg := range g.Args(id) {
			args = append(args, trees[g.place(arg)])
			sizes[place] += sizes[g.place(arg)]
		}
		trees[place] = g.tree(id, args, leaf)
		if sizes[place] > veryLarge || sizes[place] > large && uses[place] > 1 {
			trees[place], sizes[place] = define(trees[place]), 1
		}
	}
	result := make([]*Node, len(roots))
	for i, root := range roots {
		result[i] = trees[g.place(root)]
	}
	return result
}

func (g *Graph) tree(id ID, args []*Node, leaf func(ID) *Node) *Node {
	switch op := g.Op(id); op {
	case Number:
		value, _ := g.Value(id)
		return Num(value)
	case Name:
		return leaf(id)
	case finite:
		return args[0]
	case Expm1:
		return Call(Sub, Call(Exp, args[0]), Num(1))
	case Table:
		t := &g.tables[int(args[1].Value)]
		return Call(Table, args[0], list(t.xs), list(t.ys))
	case slope:
		t := &g.tables[int(args[1].Value)]
		terms := make([]*Node, len(t.xs))
		for i, x := range t.xs {
			terms[i] = Call(Mul, Num(t.slope(i)-t.slope(i-1)), Call(Step, Call(Sub, args[0], Num(x))))
		}
		return Sum(terms)
	default:
		return Call(op, args...)
	}
}

func list(values []float64) *Node {
	n := Call(List)
	for _, value := range values {
		n.Args = append(n.Args, Num(value))
	}
	return n
}
