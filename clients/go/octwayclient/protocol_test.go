package octwayclient

// What is written by hand, against the generated messages. These fail when the protocol grows.

import (
	"bytes"
	"context"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

func goName(field protoreflect.FieldDescriptor) string {
	return strings.ToUpper(field.JSONName()[:1]) + field.JSONName()[1:]
}

func hasFields(t *testing.T, own reflect.Type, message protoreflect.MessageDescriptor) {
	for i, fields := 0, message.Fields(); i < fields.Len(); i++ {
		if _, found := own.FieldByName(goName(fields.Get(i))); !found {
			t.Errorf("%v lacks %s", own, fields.Get(i).FullName())
		}
	}
}

func TestEveryOperationHasAMethodWithEveryField(t *testing.T) {
	operations := new(pb.Request).ProtoReflect().Descriptor().Oneofs().ByName("operation").Fields()
	results := new(pb.Response).ProtoReflect().Descriptor().Fields()
	for i := 0; i < operations.Len(); i++ {
		operation := operations.Get(i)
		if operation.Number() == opAuth {
			continue
		}
		method, found := reflect.TypeOf(&Client{}).MethodByName(goName(operation))
		if !found {
			t.Fatalf("no method for %s", operation.FullName())
		}
		hasFields(t, method.Type.In(2), operation.Message())
		if method.Type.NumOut() == 2 {
			hasFields(t, method.Type.Out(0).Elem(), results.ByNumber(operation.Number()).Message())
		}
	}
}

func TestThePartsOfRequestsAndRepliesHaveEveryField(t *testing.T) {
	for _, pair := range []struct {
		own     any
		message proto.Message
	}{
		{Route{}, &pb.Route{}}, {Verdict{}, &pb.Verdict{}}, {Stage{}, &pb.Stage{}},
		{Member{}, &pb.Member{}}, {Event{}, &pb.WalkEvent{}},
		{octway.PathFields{}, &pb.GridPath{}}, {octway.WalkFields{}, &pb.Walk{}},
	} {
		hasFields(t, reflect.TypeOf(pair.own), pair.message.ProtoReflect().Descriptor())
	}
}

// fill sets every field that can be set, other than those of the decoder's checked types.
func fill(v reflect.Value) {
	switch {
	case !v.CanSet(), v.Kind() == reflect.Interface:
	case v.Type() == reflect.TypeOf(&octway.Path{}):
		v.Set(reflect.ValueOf(east(cell(1, 1), 1)))
	case v.Kind() == reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			fill(v.Field(i))
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf('a').Convert(v.Type()))
	}
}

// The function choose, if there is one, unsets all but one member of a oneof.
func sendsEveryField[Request, Reply any](
	t *testing.T, server *mock, method func(context.Context, Request) (Reply, error),
	choose func(*Request),
) {
	var request Request
	fill(reflect.ValueOf(&request).Elem())
	if choose != nil {
		choose(&request)
	}
	begin(background, method, request)
	sent := server.take().ProtoReflect()
	message := sent.Get(sent.WhichOneof(sent.Descriptor().Oneofs().ByName("operation"))).Message()
	prints(t, reflect.TypeOf(request).Name(), message.Descriptor().Name())
	for i, fields := 0, message.Descriptor().Fields(); i < fields.Len(); i++ {
		isSet := !reflect.ValueOf(request).FieldByName(goName(fields.Get(i))).IsZero()
		if isSet != message.Has(fields.Get(i)) {
			t.Errorf("%s is not sent as it was given", fields.Get(i).FullName())
		}
	}
}

func TestEveryFieldOfARequestIsSent(t *testing.T) {
	server := newMock(t)
	c := connect(t, server.address())
	sendsEveryField(t, server, c.Find, nil)
	sendsEveryField(t, server, c.Check, nil)
	sendsEveryField(t, server, c.Reach, nil)
	sendsEveryField(t, server, c.Sight, nil)
	sendsEveryField(t, server, c.View, nil)
	sendsEveryField(t, server, c.Pick, func(r *Pick) { r.Seed = 0 })
	sendsEveryField(t, server, c.Travel, nil)
	sendsEveryField(t, server, c.Plan, nil)
	sendsEveryField(t, server, c.GetMap, nil)
	sendsEveryField(t, server, c.PutMap, func(r *PutMap) { r.Data = nil })
	sendsEveryField(t, server, c.Info, nil)
	sendsEveryField(t, server, c.Snapshot, nil)
	sendsEveryField(t, server, c.Watch, nil)
	sendsEveryField(t, server, c.ListMatches, nil)
}

func TestBothReadersOfARouteGiveEveryField(t *testing.T) {
	var message pb.Route
	var want Route
	fill(reflect.ValueOf(&message).Elem())
	fill(reflect.ValueOf(&want).Elem())
	message.Path = writePath(want.Path)
	message.ProtoReflect().SetUnknown([]byte{15 << 3, 1})
	encoded := must(proto.Marshal(&message))
	var whole, cut checker
	prints(t, "true true <nil>", reflect.DeepEqual(whole.route(&message), want),
		reflect.DeepEqual(whole.encodedRoute(encoded), want), whole.err)
	cut.encodedRoute(encoded[:len(encoded)-1])
	prints(t, "true", cut.err != nil)
}

func TestFramesAreReadHoweverTheStreamIsCut(t *testing.T) {
	var stream []byte
	for _, size := range []int{1, keptBytes - 30, 3 * keptBytes, 2, 3} {
		stream = append(stream, frameOf(refusal(ErrInternal, strings.Repeat("x", size)))...)
	}
	cuts := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}
	for _, cut := range cuts {
		frames := frameReader{source: cut(bytes.NewReader(stream))}
		var sizes []int
		for err := error(nil); err == nil; {
			var responses []response
			responses, err = frames.read()
			for _, r := range responses {
				sizes = append(sizes, len(r.refusal.Message))
			}
		}
		frames.makeRoom()
		prints(t, "[1 65506 196608 2 3] 65536", sizes, cap(frames.buffer))
	}
}
