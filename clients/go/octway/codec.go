package octway

// The messages of path.proto.

import (
	"encoding/base64"
	"strings"
)

// DecodePath reads and checks a GridPath message.
func DecodePath(data []byte) (*Path, error) {
	var fields PathFields
	var legs []uint32
	r := reader{rest: data}
	for r.next() {
		switch r.field {
		case 1:
			r.fail(mergeCell(&fields.Start, r.delimited()))
		case 2:
			fields.Moves = r.repeated(fields.Moves)
		case 3:
			r.fail(mergeCell(&fields.Goal, r.delimited()))
		case 4:
			fields.Steps = r.uint32()
		case 5:
			legs = r.repeated(legs)
		default:
			r.skip()
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	for _, delta := range legs {
		fields.Legs = append(fields.Legs, unzigzag(delta))
	}
	return adoptPath(fields)
}

// Encode gives the canonical GridPath message.
func (p *Path) Encode() []byte {
	legs := make([]uint32, len(p.fields.Legs))
	for i, delta := range p.fields.Legs {
		legs[i] = zigzag(delta)
	}
	return writer{}.
		delimited(1, encodeCell(p.Start())).
		packed(2, p.fields.Moves).
		delimited(3, encodeCell(p.Goal())).
		uint(4, uint64(p.Steps())).
		packed(5, legs)
}

// PathFromToken decodes a GridPath message from base64url, padded or not.
func PathFromToken(token string) (*Path, error) {
	encoding := base64.RawURLEncoding
	if strings.HasSuffix(token, "=") {
		encoding = base64.URLEncoding
	}
	data, err := encoding.DecodeString(token)
	// The decoding passes over line breaks.
	if err != nil || strings.ContainsAny(token, "\r\n") {
		return nil, failure(ErrMalformed, "the token is cut short, wrongly padded, or not base64url")
	}
	return DecodePath(data)
}

// Token gives the encoded path in base64url, which is safe in a URL or a chat line.
func (p *Path) Token() string {
	return base64.RawURLEncoding.EncodeToString(p.Encode())
}

func mergeCell(cell *Cell, data []byte) error {
	r := reader{rest: data}
	for r.next() {
		switch r.field {
		case 1:
			cell.X = r.sint32()
		case 2:
			cell.Y = r.sint32()
		default:
			r.skip()
		}
	}
	return r.err
}

func encodeCell(cell Cell) []byte {
	return writer{}.sint32(1, cell.X).sint32(2, cell.Y)
}

// DecodeWalk reads and checks a Walk message.
func DecodeWalk(data []byte) (*Walk, error) {
	var fields WalkFields
	r := reader{rest: data}
	for r.next() {
		switch r.field {
		case 1:
			if fields.Path != nil {
				r.reject("is a second path")
			}
			path, err := DecodePath(r.delimited())
			r.fail(err)
			fields.Path = path
		case 2:
			fields.Sequence = r.uint32()
		case 3:
			fields.StartTime = r.uint53()
		case 4:
			fields.Offset = r.uint53()
		case 5:
			fields.Speed = r.uint32()
		case 6:
			fields.Diagonal = r.uint32()
		case 7:
			fields.LeadX = r.sint32()
		case 8:
			fields.LeadY = r.sint32()
		default:
			r.skip()
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return NewWalk(fields)
}

// Encode gives the canonical Walk message.
func (w *Walk) Encode() []byte {
	f := &w.fields
	return writer{}.
		delimited(1, f.Path.Encode()).
		uint(2, uint64(f.Sequence)).
		uint(3, uint64(f.StartTime)).
		uint(4, uint64(f.Offset)).
		uint(5, uint64(f.Speed)).
		uint(6, uint64(f.Diagonal)).
		sint32(7, f.LeadX).
		sint32(8, f.LeadY)
}

func decodeWalks(data []byte) ([]*Walk, error) {
	var walks []*Walk
	r := reader{rest: data}
	for r.next() {
		if r.field != 1 {
			r.skip()
			continue
		}
		r.fail(checkWalkCount(len(walks) + 1))
		walk, err := DecodeWalk(r.delimited())
		r.fail(err)
		walks = append(walks, walk)
	}
	if len(walks) == 0 {
		r.fail(failure(ErrMalformed, "the timeline has no walk"))
	}
	return walks, r.err
}

func encodeWalks(walks []*Walk) []byte {
	var w writer
	for _, walk := range walks {
		w = w.delimited(1, walk.Encode())
	}
	return w
}
