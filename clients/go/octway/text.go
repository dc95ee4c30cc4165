package octway

import (
	"strconv"
	"strings"
)

// YAxis says which way y grows in a picture of the map, and so which way is north. A MapInfo's YUp
// converts to it.
type YAxis bool

// Row 0 is drawn at the top, or at the bottom.
const (
	YDown YAxis = false
	YUp   YAxis = true
)

func (axis YAxis) compass() [8]string {
	if axis == YUp {
		return [8]string{"E", "NE", "N", "NW", "W", "SW", "S", "SE"}
	}
	return [8]string{"E", "SE", "S", "SW", "W", "NW", "N", "NE"}
}

// FormatMoves writes moves as people read them, such as "E1,NE6".
func FormatMoves(moves []uint32, axis YAxis) string {
	words := make([]string, len(moves))
	for i, move := range moves {
		words[i] = axis.compass()[directionOf(move)] + strconv.Itoa(int(countOf(move)))
	}
	return strings.Join(words, ",")
}

// ParseMoves reads what [FormatMoves] writes. It also takes lower case, a direction with no count,
// and semicolons or white space between moves.
func ParseMoves(text string, axis YAxis) ([]uint32, error) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(",; \t\n\v\f\r", r) }
	var moves []uint32
	var steps int64
	for i, word := range strings.FieldsFunc(text, isSeparator) {
		direction, count := parseMove(word, axis)
		if count == 0 {
			return nil, failure(ErrMalformed,
				"move %d, %.40q, is not a compass direction and a count from 1, such as NE3", i+1, word)
		}
		steps += int64(count)
		if err := checkSteps(steps); err != nil {
			return nil, err
		}
		moves = appendSteps(moves, direction, count)
	}
	return moves, nil
}

// parseMove gives a count of 0 for what is not a move.
func parseMove(word string, axis YAxis) (direction, count uint32) {
	letters := strings.TrimRight(word, "0123456789")
	number := uint64(1)
	if digits := word[len(letters):]; digits != "" {
		// The only error is a number out of range, for which it gives the largest.
		number, _ = strconv.ParseUint(digits, 10, 32)
	}
	for i, name := range axis.compass() {
		// The lengths keep out the letters beyond ASCII that fold into it.
		if len(letters) == len(name) && strings.EqualFold(letters, name) {
			return uint32(i), uint32(number)
		}
	}
	return 0, 0
}
