package octway

// As much of the protobuf wire format as paths and walks need.

import (
	"encoding/binary"
	"math"
)

const (
	wireVarint    = 0
	wireFixed64   = 1
	wireDelimited = 2
	wireFixed32   = 5
)

// reader reads the fields of one message. Its first error sticks, and ends the message.
type reader struct {
	rest            []byte
	field, wireType uint32
	err             error
}

func (r *reader) fail(err error) {
	if r.err == nil && err != nil {
		r.err, r.rest = err, nil
	}
}

func (r *reader) reject(problem string) {
	r.fail(failure(ErrMalformed, "field %d %s", r.field, problem))
}

// next moves to a field, whose value the caller then reads or skips.
func (r *reader) next() bool {
	if len(r.rest) == 0 {
		return false
	}
	tag := r.varint32()
	r.field, r.wireType = tag>>3, tag&7
	if r.field == 0 {
		r.reject("is not allowed")
	}
	return r.err == nil
}

func (r *reader) varint() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.reject("is cut short, or past 64 bits")
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

func (r *reader) varint32() uint32 {
	value := r.varint()
	if value > math.MaxUint32 {
		r.reject("is past 32 bits")
	}
	return uint32(value)
}

func (r *reader) take(size uint64) []byte {
	if size > uint64(len(r.rest)) {
		r.reject("is cut short")
		return nil
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *reader) expect(wireType uint32) {
	if r.wireType != wireType {
		r.reject("has the wrong wire type")
	}
}

// uint53 gives any value of 2^53 or more as 2^53, for the caller to refuse.
func (r *reader) uint53() int64 {
	r.expect(wireVarint)
	if value := r.varint(); value < uint64(never) {
		return int64(value)
	}
	return never
}

func (r *reader) uint32() uint32 {
	r.expect(wireVarint)
	return r.varint32()
}

func (r *reader) sint32() int32 {
	return unzigzag(r.uint32())
}

func (r *reader) delimited() []byte {
	r.expect(wireDelimited)
	return r.take(r.varint())
}

// repeated appends to values, whether the field is packed or not.
func (r *reader) repeated(values []uint32) []uint32 {
	if r.wireType == wireVarint {
		return append(values, r.varint32())
	}
	packed := reader{rest: r.delimited(), field: r.field}
	if values == nil && len(packed.rest) > 0 {
		values = make([]uint32, 0, len(packed.rest))
	}
	for rest := packed.rest; len(rest) > 0; {
		// Most moves are one byte.
		if rest[0] < 0x80 {
			values, rest = append(values, uint32(rest[0])), rest[1:]
			continue
		}
		packed.rest = rest
		values = append(values, packed.varint32())
		rest = packed.rest
	}
	r.fail(packed.err)
	return values
}

func (r *reader) skip() {
	switch r.wireType {
	case wireVarint:
		r.varint()
	case wireFixed64:
		r.take(8)
	case wireFixed32:
		r.take(4)
	default:
		r.delimited()
	}
}

// writer is a message so far. It leaves out zeros and empty lists, as protobuf does.
type writer []byte

func (w writer) varint(value uint64) writer {
	return binary.AppendUvarint(w, value)
}

func (w writer) uint(field, value uint64) writer {
	if value == 0 {
		return w
	}
	return w.varint(field<<3 | wireVarint).varint(value)
}

func (w writer) sint32(field uint64, value int32) writer {
	return w.uint(field, uint64(zigzag(value)))
}

func (w writer) delimited(field uint64, data []byte) writer {
	return append(w.varint(field<<3|wireDelimited).varint(uint64(len(data))), data...)
}

func (w writer) packed(field uint64, values []uint32) writer {
	if len(values) == 0 {
		return w
	}
	var packed writer
	for _, value := range values {
		packed = packed.varint(uint64(value))
	}
	return w.delimited(field, packed)
}

func zigzag(value int32) uint32 {
	return uint32(value<<1 ^ value>>31)
}

func unzigzag(value uint32) int32 {
	return int32(value>>1) ^ -int32(value&1)
}
