package align

import "slices"

// myers is the greedy search of "An O(ND) Difference Algorithm and Its
// Variations" (Myers, 1986), with a bound on its cost.
//
// It keeps a row for each cost d. Entry i of that row is how far into a the best
// path gets that drops i of a and d-i of b. A row leaves out the entries that
// cannot beat a path which has used up one side, and has a wall at either end.
type myers struct {
	trace []int32 // the rows
	zeros []int32 // where in trace each row's entry 0 is, or would be
}

const wall = -2 // loses to any entry, even after a step

// run follows the shortest path through a and b, whose first tokens differ, or
// the one that gets furthest with the work that the cost limit allows. It calls
// equal for each run of n pairs on the path, and returns where the path ends.
func (m *myers) run(a, b []int32, limit int, equal func(x, y, n int)) (endA, endB int) {
	d, i := m.fill(a, b, limit)
	endA = m.at(d, i)
	endB = endA + d - 2*i
	for ; d > 0; d-- {
		added, removed := m.at(d-1, i), m.at(d-1, i-1)+1
		x := max(added, removed)
		equal(x, x+d-2*i, m.at(d, i)-x)
		if removed > added {
			i--
		}
	}
	return endA, endB
}

func (m *myers) at(d, i int) int { return int(m.trace[int(m.zeros[d])+i]) }

// fill adds rows, and returns the last one's cost and best entry.
func (m *myers) fill(a, b []int32, limit int) (cost, entry int) {
	m.trace, m.zeros = append(m.trace[:0], wall, 0, wall), append(m.zeros[:0], 1)
	budget := (limit + 1) * (limit + 6) / 2 // that many full rows, or more narrow ones
	low, high := 0, 1
	for d := 1; ; d++ {
		above, row := m.addRow(low, high)
		first := low
		high++
		for k := range row {
			i := first + k
			x := int(max(above[k]+1, above[k+1]))
			y := x + d - 2*i
			for x < len(a) && uint(y) < uint(len(b)) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			row[k] = int32(x)
			switch {
			case x == len(a) && y == len(b):
				return d, i
			case x == len(a):
				high = min(high, i)
			case y == len(b):
				low = i + 1
			}
		}
		if len(m.trace) >= budget {
			return d, first + furthest(row)
		}
	}
}

// addRow makes room for the entries from low to high, and returns them with
// those from low-1 on of the row before.
func (m *myers) addRow(low, high int) (above, row []int32) {
	start, n := len(m.trace)+1, high-low+1
	if start+n >= cap(m.trace) {
		m.trace = slices.Grow(m.trace, max(2*start, 256))
	}
	m.trace = m.trace[:start+n+1]
	m.trace[start-1], m.trace[start+n] = wall, wall
	above = m.trace[int(m.zeros[len(m.zeros)-1])+low-1:][:n+1]
	m.zeros = append(m.zeros, int32(start-low))
	return above, m.trace[start:][:n]
}

// furthest returns the index of the entry whose path has paired the most.
func furthest(row []int32) (best int) {
	for k, x := range row {
		if int(x)-k > int(row[best])-best {
			best = k
		}
	}
	return best
}
