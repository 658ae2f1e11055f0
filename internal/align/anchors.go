package align

import (
	"slices"
	"sort"
)

// A point is a pair of equal tokens, by index.
type point struct{ a, b int32 }

// window is the length of the runs that stand in for unique tokens in
// repetitive text.
const window = 32

// findAnchors returns pairs, rising on both sides, that very likely belong
// together: tokens that each side has once, or else the ends of such runs.
func findAnchors(a, b []int32, kinds int) []point {
	points := uniques(a, b, kinds)
	if len(points) < min(len(a), len(b))/window {
		runs := make(map[uint64]int32)
		runsA, runsB := numberRuns(a, runs), numberRuns(b, runs)
		points = uniques(runsA, runsB, len(runs)+1)
		points = slices.DeleteFunc(points, func(p point) bool { return runsA[p.a] == 0 || a[p.a] != b[p.b] })
	}
	return longestRising(points)
}

// uniques returns the places of the ids that each side has once, in a's order.
func uniques(a, b []int32, kinds int) []point {
	const several = -1
	places := func(ids []int32) []int32 { // by id: its index plus one
		at := make([]int32, kinds)
		for i, id := range ids {
			if at[id] == 0 {
				at[id] = int32(i) + 1
			} else {
				at[id] = several
			}
		}
		return at
	}
	inA, inB := places(a), places(b)
	var points []point
	for i, id := range a {
		if inA[id] > 0 && inB[id] > 0 {
			points = append(points, point{int32(i), inB[id] - 1})
		}
	}
	return points
}

// numberRuns gives an id, from 1, to about one in 16 of the windows that end at
// each token. Their content picks them, so both sides pick the same.
func numberRuns(tokens []int32, runs map[uint64]int32) []int32 {
	const scatter = 0x9E3779B97F4A7C15
	ids := make([]int32, len(tokens))
	var hash uint64
	for i, token := range tokens {
		hash = hash<<(64/window) + (uint64(token)+1)*scatter // old tokens shift out
		if hash>>60 != 0 {
			continue
		}
		if runs[hash] == 0 {
			runs[hash] = int32(len(runs)) + 1
		}
		ids[i] = runs[hash]
	}
	return ids
}

// longestRising returns a longest subsequence of points in which b rises.
func longestRising(points []point) []point {
	var ends []int32 // ends[n] is the lowest point that ends a chain of n+1
	previous := make([]int32, len(points))
	for i, p := range points {
		n := len(ends)
		if n == 0 || points[ends[n-1]].b < p.b {
			ends = append(ends, 0)
		} else {
			n = sort.Search(n, func(k int) bool { return points[ends[k]].b > p.b })
		}
		ends[n] = int32(i)
		if n > 0 {
			previous[i] = ends[n-1]
		}
	}
	chain := make([]point, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		chain[n] = points[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return chain
}
