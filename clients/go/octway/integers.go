package octway

import "math"

func minOf(a, b int64) int64 {
	if a < b {
		return a
	}
	return b
}

func maxOf(a, b int64) int64 {
	if a > b {
		return a
	}
	return b
}

func clamp(value, least, most int64) int64 {
	return minOf(maxOf(value, least), most)
}

func abs[T int32 | int64](value T) int64 {
	return maxOf(int64(value), -int64(value))
}

func sign(value int32) int32 {
	return int32(clamp(int64(value), -1, 1))
}

// norm squares in integers, which is exact, and leaves no multiply-add for the compiler to fuse.
func norm(x, y int64) float64 {
	return math.Sqrt(float64(x*x + y*y))
}
