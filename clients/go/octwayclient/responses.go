package octwayclient

// What the dispatcher does with each response.

import (
	"errors"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

func (d *dispatcher) take(on *connection, r response) {
	c := on.inFlight.find(r.id)
	if r.refusal != nil {
		d.takeRefusal(on, c, r.id, r.refusal)
		return
	}
	if c == nil {
		return
	}
	on.address.lastRest = 0
	if on.mapHash != string(r.mapHash) {
		on.mapHash = string(r.mapHash)
	}
	switch {
	case r.operation != c.operation:
		d.finish(c, badReply{errors.New("it answers another operation")})
	case c.restores != nil && on.mapHash != c.restores.hash:
		d.finish(c, newError(ErrUnknownVersion,
			"the map that %q was edited from has changed since it was put", c.restores.hash))
	default:
		c.result, c.mapHash = append(c.result, r.result...), on.mapHash
		d.finish(c, nil)
	}
}

// takeRefusal has a nil call if the id is not that of one in flight.
func (d *dispatcher) takeRefusal(on *connection, c *call, id uint32, refusal *Error) {
	isDraining := refusal.Code == pb.ErrorCode_ERROR_CODE_DRAINING
	isForLoad := isDraining || refusal.Is(ErrOverloaded)
	switch {
	case isForLoad && id == authID:
		d.lose(on, refusal) // or all that follows on it would be denied
	case isForLoad:
		d.rest(on.address, refusal)
		if isDraining {
			d.drain(on)
		}
		if c != nil {
			d.resend(c)
		}
	case id == authID, id == 0 && refusal.Is(ErrDenied):
		d.failAll(&on.inFlight, newError(ErrDenied, "%s", refusal.Message))
		d.lose(on, refusal)
	case id == 0:
		if largest := on.inFlight.largest(); largest != nil && refusal.Is(ErrTooBig) {
			d.finish(largest, refusal)
		}
		d.lose(on, refusal)
	case c != nil:
		on.address.lastRest = 0
		if !refusal.Is(ErrUnknownVersion) || !d.restoreFor(c, refusal.Message) {
			d.finish(c, refusal)
		}
	}
}
