package octwayclient

// Reading without the generated messages, where those would cost more than the server's search.

import (
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

// fieldReader steps through a message. Its first error sticks, and ends the message.
type fieldReader struct {
	rest     []byte
	number   protowire.Number
	wireType protowire.Type
	err      error
}

// next moves to a field, whose value the caller then reads or skips.
func (f *fieldReader) next() bool {
	if len(f.rest) == 0 {
		return false
	}
	var size int
	f.number, f.wireType, size = protowire.ConsumeTag(f.rest)
	f.advance(size, f.wireType)
	return f.err == nil
}

func (f *fieldReader) advance(size int, wireType protowire.Type) {
	if size < 0 || f.wireType != wireType {
		f.rest, f.err = nil, fmt.Errorf("field %d is cut short, or of the wrong type", f.number)
		return
	}
	f.rest = f.rest[size:]
}

func (f *fieldReader) skip() {
	f.advance(protowire.ConsumeFieldValue(f.number, f.wireType, f.rest), f.wireType)
}

func (f *fieldReader) varint() uint64 {
	value, size := protowire.ConsumeVarint(f.rest)
	f.advance(size, protowire.VarintType)
	return value
}

func (f *fieldReader) double() float64 {
	bits, size := protowire.ConsumeFixed64(f.rest)
	f.advance(size, protowire.Fixed64Type)
	return math.Float64frombits(bits)
}

func (f *fieldReader) bytes() []byte {
	value, size := protowire.ConsumeBytes(f.rest)
	f.advance(size, protowire.BytesType)
	return value
}

// repeated appends to values, whether the field is packed or not.
func (f *fieldReader) repeated(values []uint32) []uint32 {
	if f.wireType == protowire.VarintType {
		return append(values, uint32(f.varint()))
	}
	packed := fieldReader{rest: f.bytes(), number: f.number, wireType: protowire.VarintType}
	for len(packed.rest) > 0 {
		values = append(values, uint32(packed.varint()))
	}
	if packed.err != nil {
		f.rest, f.err = nil, packed.err
	}
	return values
}

// findReply appends the routes of a FindReply message.
func (c *checker) findReply(message []byte, routes []Route) []Route {
	f := fieldReader{rest: message}
	for f.next() {
		if f.number == 1 {
			routes = append(routes, c.encodedRoute(f.bytes()))
		} else {
			f.skip()
		}
	}
	c.note(f.err)
	return routes
}

func (c *checker) encodedRoute(message []byte) (route Route) {
	f := fieldReader{rest: message}
	for f.next() {
		switch f.number {
		case 1:
			route.Outcome = pb.Outcome(f.varint())
		case 2:
			path, err := octway.DecodePath(f.bytes())
			c.note(err)
			route.Path = path
		case 3:
			route.Cost = f.double()
		case 4:
			route.GoalIndex = uint32(f.varint())
		case 5:
			route.Truncated = f.varint() != 0
		case 6:
			route.Algorithm = pb.Algorithm(f.varint())
		case 7:
			route.Paces = f.repeated(route.Paces)
		default:
			f.skip()
		}
	}
	c.note(f.err)
	return route
}
