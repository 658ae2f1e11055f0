package nearmiss

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

const (
	maxVoted    = 16   // places that are worth a closer look
	maxVoter    = 2048 // bytes of the old text that vote
	bucketShift = 3
)

// vote returns the offsets in a skeleton where wanted most likely starts.
// Each gram that the two share votes for the start that would line them up.
func vote(skeleton, wanted string) []int {
	wanted = wanted[:min(len(wanted), maxVoter)]
	// A short text needs short grams, or one wrong byte would spoil them all.
	size := min(max(len(wanted)/4, min(len(wanted)/2, 3), 2), 8)
	if len(wanted) < size || len(skeleton) < size {
		if at := strings.Index(skeleton, wanted); at >= 0 && wanted != "" {
			return []int{at}
		}
		return nil
	}
	tableBits := bits.Len(uint(len(wanted))) + 4
	mask := ^uint64(0) >> (64 - 8*size)
	grams, offsets := make([]uint64, 1<<tableBits), make([]uint16, 1<<tableBits)
	slot := func(gram uint64) uint64 { return gram * 0x9E3779B97F4A7C15 >> (64 - tableBits) }
	for i := len(wanted) - size; i >= 0; i-- {
		g := gramAt(wanted, i) & mask
		grams[slot(g)], offsets[slot(g)] = g, uint16(i)
	}
	// An odd stride, so that it does not fall into step with repeated text.
	stride := min(len(skeleton)>>20, len(wanted)/8) | 1
	votes := make([]uint16, (len(skeleton)+maxVoter)>>bucketShift+2)
	for at := 0; at+size <= len(skeleton); at += stride {
		if g := gramAt(skeleton, at) & mask; grams[slot(g)] == g {
			votes[(at+maxVoter-int(offsets[slot(g)]))>>bucketShift]++
		}
	}
	return peaks(votes, len(skeleton))
}

// peaks returns the offsets, in a skeleton of the given size, of the buckets that
// have the most votes among their neighbours.
func peaks(votes []uint16, size int) []int {
	type peak struct{ bucket, score int }
	var best []peak
	for i := 1; i+1 < len(votes); i++ {
		if votes[i] <= votes[i-1] || votes[i] < votes[i+1] {
			continue
		}
		p := peak{i, int(votes[i-1]) + int(votes[i]) + int(votes[i+1])}
		if len(best) < maxVoted || p.score > best[maxVoted-1].score {
			at, _ := slices.BinarySearchFunc(best, p, func(q, p peak) int { return 2*(p.score-q.score) - 1 })
			best = slices.Insert(best, at, p)
			best = best[:min(len(best), maxVoted)]
		}
	}
	starts := make([]int, len(best))
	for i, p := range best {
		starts[i] = min(max(p.bucket<<bucketShift-maxVoter+1<<bucketShift-1, 0), size-1)
	}
	return starts
}

func gramAt(s string, at int) uint64 {
	if at+8 <= len(s) {
		return binary.LittleEndian.Uint64([]byte(s[at : at+8]))
	}
	var last [8]byte
	copy(last[:], s[at:])
	return binary.LittleEndian.Uint64(last[:])
}
