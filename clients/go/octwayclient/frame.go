package octwayclient

// Frames, and the Request and Response that they hold. Those two are read and written here, since
// each attempt has its own id and timeout, and the runtime is slow with a oneof.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

const (
	headerBytes    = 4
	mostFrameBytes = 128 << 20
	authID         = 1
)

// Of Request and Response.
const (
	fieldID      = 1
	fieldTimeout = 2
	fieldMapHash = 2
	fieldError   = 15
	fieldTag     = 20
)

// operation is the number of a field of Request, which its result has in Response too.
type operation = protowire.Number

const (
	opFind        operation = 3
	opCheck       operation = 4
	opReach       operation = 5
	opSight       operation = 6
	opPutMap      operation = 7
	opInfo        operation = 8
	opAuth        operation = 9
	opGetMap      operation = 10
	opRecord      operation = 11
	opSnapshot    operation = 12
	opWatch       operation = 13
	opListMatches operation = 14
	opTravel      operation = 16
	opView        operation = 17
	opPick        operation = 18
	opPlan        operation = 19
)

var errNotReply = errors.New("a frame is not an octway reply")

func appendFrame(out []byte, c *call, timeout time.Duration) []byte {
	start := len(out)
	out = append(out, make([]byte, headerBytes)...)
	out = protowire.AppendTag(out, fieldID, protowire.VarintType)
	out = protowire.AppendVarint(out, uint64(c.id))
	out = protowire.AppendTag(out, fieldTimeout, protowire.VarintType)
	out = protowire.AppendVarint(out, uint64((timeout+time.Millisecond-1)/time.Millisecond))
	out = protowire.AppendBytes(protowire.AppendTag(out, c.operation, protowire.BytesType), c.body)
	if c.tag != "" {
		out = protowire.AppendString(protowire.AppendTag(out, fieldTag, protowire.BytesType), c.tag)
	}
	binary.BigEndian.PutUint32(out[start:], uint32(len(out)-start-headerBytes))
	return out
}

// response borrows its slices from the frameReader, until that next reads.
type response struct {
	id        uint32
	mapHash   []byte
	operation operation
	result    []byte
	refusal   *Error
}

func readResponse(frame []byte) (r response, err error) {
	f := fieldReader{rest: frame}
	for f.next() {
		switch {
		case f.number == fieldID:
			r.id = uint32(f.varint())
		case f.number == fieldMapHash:
			r.mapHash = f.bytes()
		case f.number <= opPlan:
			r.operation, r.result = f.number, f.bytes()
		default:
			f.skip()
		}
	}
	if f.err != nil || r.operation == 0 {
		return r, errNotReply
	}
	if r.operation == fieldError {
		var refusal pb.ErrorReply
		if proto.Unmarshal(r.result, &refusal) != nil {
			return r, errNotReply
		}
		r.refusal = &Error{refusal.Code, refusal.Message}
	}
	return r, nil
}

// frameReader cuts a stream into responses.
type frameReader struct {
	source    io.Reader
	buffer    []byte
	used      int
	responses []response
}

// read reads once, and gives the responses that are then whole. There may be some beside an error.
func (r *frameReader) read() ([]response, error) {
	r.makeRoom()
	size, readErr := r.source.Read(r.buffer[len(r.buffer):cap(r.buffer)])
	r.buffer, r.responses = r.buffer[:len(r.buffer)+size], r.responses[:0]
	for len(r.buffer)-r.used >= headerBytes {
		size := binary.BigEndian.Uint32(r.buffer[r.used:])
		if size > mostFrameBytes {
			return r.responses, fmt.Errorf("a frame of %d bytes is not from an octway server", size)
		}
		start := r.used + headerBytes
		if len(r.buffer)-start < int(size) {
			break
		}
		r.used = start + int(size)
		response, err := readResponse(r.buffer[start:r.used])
		if err != nil {
			return r.responses, err
		}
		r.responses = append(r.responses, response)
	}
	if errors.Is(readErr, io.EOF) {
		readErr = errors.New("the server closed the connection")
	}
	return r.responses, readErr
}

// makeRoom grows the buffer as bytes come, and not by what a header says.
func (r *frameReader) makeRoom() {
	unread := r.buffer[r.used:]
	switch {
	case len(unread) == cap(r.buffer), r.used > 0 && cap(r.buffer) > keptBytes:
		r.buffer = append(make([]byte, 0, orDefault(len(unread)/keptBytes*2, 1)*keptBytes), unread...)
		r.responses = nil // or they would keep the old buffer alive
	case r.used > 0:
		r.buffer = append(r.buffer[:0], unread...)
	}
	r.used = 0
}
