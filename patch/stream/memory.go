package stream

import (
	"runtime/debug"
	"runtime/metrics"
)

// collectIfLarge runs the garbage collector if a large file has just become garbage.
//
// A live edit has three versions of its file in memory, and leaves two more as
// garbage. The collector waits for the heap to double, so left alone it lets the
// peak reach six to ten times the file. A collection costs time in proportion to the
// heap, so this asks for one only where the file is a large part of that. The free
// pages go back to the system, since the next version of a growing file does not fit them.
func collectIfLarge(fileSize int) {
	const large, largestShare = 4 << 20, 8
	if fileSize < large {
		return
	}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64() <= largestShare*uint64(fileSize) {
		debug.FreeOSMemory()
	}
}
