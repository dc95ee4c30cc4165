package octwayclient

import (
	"context"
	"errors"
	"fmt"
	"strings"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

// Error says why a request did not run. It is the server's refusal, or the client's own with the
// code that fits. "There is no path" is an outcome, and not an error.
type Error struct {
	Code pb.ErrorCode
	// Message names the field or limit at fault, and what to do.
	Message string
}

// For [errors.Is], each of these matches any [Error] with its code.
var (
	ErrBadRequest     = &Error{Code: pb.ErrorCode_ERROR_CODE_BAD_REQUEST}
	ErrUnsupported    = &Error{Code: pb.ErrorCode_ERROR_CODE_UNSUPPORTED}
	ErrUnknownMap     = &Error{Code: pb.ErrorCode_ERROR_CODE_UNKNOWN_MAP}
	ErrUnknownVersion = &Error{Code: pb.ErrorCode_ERROR_CODE_UNKNOWN_VERSION}
	ErrTooBig         = &Error{Code: pb.ErrorCode_ERROR_CODE_TOO_BIG}
	ErrDenied         = &Error{Code: pb.ErrorCode_ERROR_CODE_DENIED}
	ErrOverloaded     = &Error{Code: pb.ErrorCode_ERROR_CODE_OVERLOADED}
	ErrDeadline       = &Error{Code: pb.ErrorCode_ERROR_CODE_DEADLINE}
	ErrInternal       = &Error{Code: pb.ErrorCode_ERROR_CODE_INTERNAL}
)

var (
	// ErrClosed is for a client or an outbox that has been closed.
	ErrClosed = errors.New("octway: the client is closed")
	// ErrBadReply matches the error for a reply that fails its checks. If a path or a walk is at
	// fault, that error also wraps the decoder's.
	ErrBadReply = errors.New("octway: bad reply")
)

func newError(kind *Error, format string, args ...any) error {
	return &Error{kind.Code, fmt.Sprintf(format, args...)}
}

// Error gives the code and the message.
func (e *Error) Error() string {
	text := "octway: " + strings.TrimPrefix(e.Code.String(), "ERROR_CODE_")
	if e.Message == "" {
		return text
	}
	return text + ": " + e.Message
}

// Is matches an Error of the same code. A DEADLINE also matches [context.DeadlineExceeded].
func (e *Error) Is(target error) bool {
	if other, ok := target.(*Error); ok {
		return other != nil && other.Code == e.Code
	}
	return target == context.DeadlineExceeded && e.Code == ErrDeadline.Code
}

// contextError has a context's deadline fail a request as any other timeout does.
func contextError(err, late error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return late
	}
	return err
}

type badReply struct{ cause error }

func (e badReply) Error() string        { return ErrBadReply.Error() + ": " + e.cause.Error() }
func (e badReply) Is(target error) bool { return target == ErrBadReply }
func (e badReply) Unwrap() error        { return e.cause }
