package octway

import (
	"errors"
	"fmt"
)

// Every error of this package wraps one of these.
var (
	// ErrMalformed is for bytes, text or fields that break the format's rules.
	ErrMalformed = errors.New("octway: malformed")
	// ErrTooLarge is for what is well formed, but past a limit.
	ErrTooLarge = errors.New("octway: too large")
	// ErrInvalid is for a call that cannot be made with those arguments, or at that time.
	ErrInvalid = errors.New("octway: invalid")
)

func failure(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}
