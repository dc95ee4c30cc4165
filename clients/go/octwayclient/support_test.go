package octwayclient

// These tests have only what is Go's own. tests/conformance has what every client shares.

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

// No test waits this long unless it has failed.
const patience = time.Minute

var background = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func pointer[T any](value T) *T { return &value }

func cell(x, y int32) octway.Cell { return octway.Cell{X: x, Y: y} }

// prints compares values with their text, as Println would write it.
func prints(t *testing.T, want string, values ...any) {
	t.Helper()
	if got := strings.TrimSpace(fmt.Sprintln(values...)); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

// is wants no error if the kind is nil.
func is(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got the error %v, want %v", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Fatalf("the error %q does not say %q", err, part)
		}
	}
}

func optionsFor(address string) Options {
	return Options{Addresses: []string{address}, Timeout: patience}
}

func connect(t *testing.T, address string) *Client {
	client := must(New(optionsFor(address)))
	t.Cleanup(func() { client.Close() })
	return client
}

func serve(t *testing.T) *Client {
	return connect(t, startServer(t, "serve", "maps"))
}

func observe(t *testing.T) string {
	return startServer(t, "observe", filepath.Join(t.TempDir(), "matches.db"))
}

// startServer gives the address of a real one, which ends with the test.
func startServer(t *testing.T, words ...string) string {
	root := os.Getenv("OCTWAY_ROOT")
	if root == "" {
		root = must(filepath.Abs("../../.."))
	}
	binary := os.Getenv("OCTWAY")
	if binary == "" {
		binary = filepath.Join(root, "build/octway")
	}
	server := exec.Command(binary, append(words, "--listen", "127.0.0.1:0", "--workers", "2")...)
	server.Dir = root
	log := must(server.StderrPipe())
	is(t, server.Start(), nil)
	t.Cleanup(func() {
		server.Process.Kill()
		server.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, rest, found := strings.Cut(lines.Text(), "listening on "); found {
			go io.Copy(io.Discard, log)
			return strings.Fields(rest)[0]
		}
	}
	t.Fatal("the server did not start")
	return ""
}

// mock is a server that the test itself plays.
type mock struct {
	*net.TCPListener
	connection net.Conn
}

func newMock(t *testing.T) *mock {
	m := &mock{TCPListener: must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))}
	m.SetDeadline(time.Now().Add(patience))
	t.Cleanup(func() {
		m.Close()
		m.hangUp()
	})
	return m
}

func (m *mock) address() string { return m.Addr().String() }

func (m *mock) hangUp() {
	if m.connection != nil {
		m.connection.Close()
		m.connection = nil
	}
}

// take gives the next request. It passes over a connection that the client has given up.
func (m *mock) take() *pb.Request {
	var size uint32
	for m.connection == nil || binary.Read(m.connection, binary.BigEndian, &size) != nil {
		m.hangUp()
		m.connection = must(m.Accept())
		m.connection.SetDeadline(time.Now().Add(patience))
	}
	frame, request := make([]byte, size), new(pb.Request)
	must(io.ReadFull(m.connection, frame))
	return must(request, proto.Unmarshal(frame, request))
}

func (m *mock) answer(request *pb.Request, response *pb.Response) {
	response.Id = request.Id
	must(m.connection.Write(frameOf(response)))
}

func frameOf(response *pb.Response) []byte {
	message := must(proto.Marshal(response))
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...)
}

func refusal(kind *Error, message string) *pb.Response {
	return &pb.Response{Result: &pb.Response_Error{Error: &pb.ErrorReply{Code: kind.Code, Message: message}}}
}

// begin makes a call in the background, and gives its error later.
func begin[Request, Reply any](
	ctx context.Context, operation func(context.Context, Request) (Reply, error), request Request,
) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- errorOf(operation(ctx, request)) }()
	return ended
}
