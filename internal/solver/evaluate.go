package solver

// evaluate returns a position's cost, which is lower the likelier a full clear
// looks, and whether it has a move.
func evaluate(p *position, _ int, symbols [4]int) (cost int32, alive bool) {
	var g groups
	g.find(p)
	var previous uint64
	n := 0
	for w := range words {
		up, right := g.up[w], g.right[w]
		n += 8*count(p.full[w]&^(up|up<<1|right|fromLeft(right, previous))) - 2*count(g.hubs[w])
		previous = right
	}
	return int32(n + 40*doomed(symbols)), g.more()
}
