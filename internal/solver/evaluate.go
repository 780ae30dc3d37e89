package solver

// The evaluation plays a fast, illegal game: it clears every move at once, again
// and again until none is left. What stays stuck in that cascade says far more
// about a position than its own groups do, and repays costing four times as much.

// A tally measures what no move clears in one position.
type tally [tallies]int32

const (
	stuck   = iota // squares outside every move
	single         // squares with no like neighbour
	footing        // single squares on the bottom row, which can never fall
	columns
	tallies
)

// A weighting prices the tallies of a position, of the cascade's first round and
// of its end.
type weighting [3]tally

// The weightings for many squares and for few, from the search in tune_test.go.
var (
	opening = weighting{{14, 41, 116, 139}, {41, 29, 95, 123}, {21, 42, 17, 57}}
	ending  = weighting{{19, 44, -75, 178}, {53, 48, 96, 112}, {161, 57, 21, -4}}
)

// doomedCost is the price of a square whose symbol is too scarce to clear.
const doomedCost = 250

// weights holds a weighting for each number of squares left.
type weights [maxSquares + 1]weighting

var tuned = blend(opening, ending)

// blend moves evenly from one weighting at 100 squares to the other at 20.
func blend(many, few weighting) *weights {
	var w weights
	for left := range w {
		share := int32(min(max(left-20, 0), 80))
		for stage := range many {
			for i := range tallies {
				w[left][stage][i] = (many[stage][i]*share + few[stage][i]*(80-share)) / 80
			}
		}
	}
	return &w
}

// evaluate returns a position's cost, which is lower the likelier a full clear
// looks, and whether it has a move.
func (w *weighting) evaluate(p position) (cost int32, alive bool) {
	var t tally
	var movable plane
	p.survey(&t, &movable)
	if movable.empty() {
		return 0, false
	}
	cost = t.price(&w[0])
	p.remove(&movable)
	p.survey(&t, &movable)
	cost += t.price(&w[1])
	for !movable.empty() {
		p.remove(&movable)
		p.survey(&t, &movable)
	}
	return cost + t.price(&w[2]), true
}

func (t *tally) price(w *tally) int32 {
	return t[stuck]*w[stuck] + t[single]*w[single] + t[footing]*w[footing] + t[columns]*w[columns]
}

// survey tallies a position and finds the squares of all its moves. It needs no
// flood fill: each such square is a hub or a hub's like neighbour.
func (p *position) survey(t *tally, movable *plane) {
	var g groups
	g.find(p)
	*t, *movable = tally{}, plane{}
	var previousRight, previousHubs uint64
	for w := 0; w < words && p.full[w] != 0; w++ {
		full, up, right, hubs := p.full[w], g.up[w], g.right[w], g.hubs[w]
		left := fromLeft(right, previousRight)
		movable[w] = hubs | hubs&up<<1 | hubs>>1&up |
			fromRight(hubs, g.hubs.after(w))&right | fromLeft(hubs, previousHubs)&left
		singles := full &^ (up | up<<1 | right | left)
		t[stuck] += int32(count(full &^ movable[w]))
		t[single] += int32(count(singles))
		t[footing] += int32(count(singles & bottoms))
		t[columns] += int32(count(full & bottoms))
		previousRight, previousHubs = right, hubs
	}
}
