package octway

// The vectors that every library shares. tests/vectors/*.py describe their layouts.

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// hexed is bytes that are written in hex.
type hexed []byte

func (h *hexed) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

type pair [2]int32

func (p pair) cell() Cell { return Cell{p[0], p[1]} }

// vector is what every entry has.
type vector struct {
	Name, Error string
	Bytes       hexed
}

func (v vector) name() string { return v.Name }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// each runs a subtest for every entry of a list.
func each[V interface{ name() string }](t *testing.T, file, list string, test func(*testing.T, V)) {
	root := os.Getenv("OCTWAY_ROOT")
	if root == "" {
		root = "../../.."
	}
	var lists map[string]json.RawMessage
	var entries []V
	succeeds(t, json.Unmarshal(must(os.ReadFile(filepath.Join(root, "tests/vectors", file))), &lists))
	succeeds(t, json.Unmarshal(lists[list], &entries))
	same(t, len(entries) > 0, true)
	for _, entry := range entries {
		t.Run(entry.name(), func(t *testing.T) { test(t, entry) })
	}
}

// same compares what is printed, so that the types of numbers and of lists need not agree.
func same(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	ends(t, err, "")
}

// ends checks for an error of that kind, or with no kind for none. It gives true for none.
func ends(t *testing.T, err error, kind string) bool {
	t.Helper()
	kinds := map[string]error{"malformed": ErrMalformed, "too-large": ErrTooLarge, "invalid": ErrInvalid}
	if !errors.Is(err, kinds[kind]) {
		t.Fatalf("got the error %v, want %q", err, kind)
	}
	return err == nil
}

func numbersOf(p Place, join Cell) []any {
	return []any{p.X, p.Y, p.Distance, p.Steps, p.Cell.X, p.Cell.Y, p.Next.X, p.Next.Y, join.X, join.Y}
}

func timeOrNone(time int64, ok bool) int64 {
	if !ok {
		return -1
	}
	return time
}

func TestPaths(t *testing.T) {
	each(t, "vectors.json", "paths", func(t *testing.T, v struct {
		vector
		Canonical   hexed
		Token       string
		Start, Goal pair
		Steps       uint32
		Moves       []uint32
		Legs        []int32
		Cells       []pair
	}) {
		path := must(DecodePath(v.Bytes))
		same(t, path.Fields(), PathFields{v.Start.cell(), v.Moves, v.Legs, v.Goal.cell(), v.Steps})
		same(t, path.Encode(), v.Canonical)
		for _, token := range []string{v.Token, v.Token + "==="[:-len(v.Token)&3], path.Token()} {
			same(t, must(PathFromToken(token)), path)
		}
		same(t, must(NewPath(path.Fields())), path)
		if len(v.Legs) > 0 {
			same(t, must(PathFromLegs(v.Start.cell(), v.Legs)), path)
		} else {
			same(t, must(PathFromMoves(v.Start.cell(), v.Moves)), path)
		}
		if v.Cells != nil {
			var cells []pair
			path.Cells(func(c Cell) bool { cells = append(cells, pair{c.X, c.Y}); return true })
			same(t, cells, v.Cells)
		}
	})
}

func TestBadPaths(t *testing.T) {
	each(t, "vectors.json", "bad_paths", func(t *testing.T, v vector) {
		_, err := DecodePath(v.Bytes)
		ends(t, err, v.Error)
	})
}

func TestWalks(t *testing.T) {
	each(t, "vectors.json", "walks", func(t *testing.T, v struct {
		vector
		Sequence, Speed, Diagonal uint32
		StartTime                 int64 `json:"start_time"`
		Offset, Length, Arrival   int64
		Lead                      pair
		Samples                   [][]int64
	}) {
		walk := must(DecodeWalk(v.Bytes))
		same(t, walk.Fields(), WalkFields{
			walk.Path(), v.Sequence, v.StartTime, v.Offset, v.Speed, v.Diagonal, v.Lead[0], v.Lead[1]})
		same(t, walk.Length(), v.Length)
		same(t, timeOrNone(walk.ArrivalTime()), v.Arrival)
		same(t, walk.Encode(), v.Bytes)
		for _, sample := range v.Samples {
			place := walk.At(sample[0])
			same(t, numbersOf(place, walk.JoinCell(sample[0])), sample[1:])
			same(t, place.Arrived, place.Distance == v.Length)
		}
	})
}

func TestBadWalks(t *testing.T) {
	each(t, "vectors.json", "bad_walks", func(t *testing.T, v vector) {
		_, err := DecodeWalk(v.Bytes)
		ends(t, err, v.Error)
	})
}

func TestChanges(t *testing.T) {
	each(t, "vectors.json", "changes", func(t *testing.T, v struct {
		vector
		Walk, Path, Result hexed
		Change             string
		Time               int64
		Speed              uint32
	}) {
		walk := must(DecodeWalk(v.Walk))
		changed, err := map[string]func(int64) (*Walk, error){
			"pause":  walk.Pause,
			"stop":   walk.Stop,
			"speed":  func(time int64) (*Walk, error) { return walk.WithSpeed(time, v.Speed) },
			"splice": func(time int64) (*Walk, error) { return walk.Splice(time, must(DecodePath(v.Path))) },
		}[v.Change](v.Time)
		if ends(t, err, v.Error) {
			same(t, changed.Encode(), v.Result)
		}
	})
}

func TestInForce(t *testing.T) {
	each(t, "vectors.json", "in_force", func(t *testing.T, v struct {
		vector
		Walks, Samples [][2]int64
	}) {
		var walks []*Walk
		for _, w := range v.Walks {
			fields := WalkFields{Path: &Path{}, Sequence: uint32(w[0]), StartTime: w[1]}
			walks = append(walks, must(NewWalk(fields)))
		}
		for _, sample := range v.Samples {
			walk, found := InForce(walks, sample[0])
			same(t, found, sample[1] >= 0)
			same(t, found && walk != walks[sample[1]], false)
		}
	})
}

func TestTexts(t *testing.T) {
	each(t, "conversions.json", "texts", func(t *testing.T, v struct {
		vector
		Text, Canonical string
		Axis            YAxis `json:"y_up"`
		Moves           []uint32
	}) {
		if moves, err := ParseMoves(v.Text, v.Axis); ends(t, err, v.Error) {
			same(t, moves, v.Moves)
			same(t, FormatMoves(moves, v.Axis), v.Canonical)
		}
	})
}

func TestPoints(t *testing.T) {
	each(t, "conversions.json", "points", func(t *testing.T, v struct {
		vector
		Cells []pair
	}) {
		var cells []Cell
		for _, p := range v.Cells {
			cells = append(cells, p.cell())
		}
		if path, err := PathFromPoints(cells); ends(t, err, v.Error) {
			same(t, path.Encode(), v.Bytes)
		}
	})
}

func TestWorlds(t *testing.T) {
	each(t, "conversions.json", "worlds", func(t *testing.T, v struct {
		vector
		Geometry struct {
			TileWidth  float64 `json:"tile_width"`
			TileHeight float64 `json:"tile_height"`
			OriginX    float64 `json:"origin_x"`
			OriginY    float64 `json:"origin_y"`
			Isometric  bool
			Grid       Grid
		}
		ToWorld [][]float64 `json:"to_world"`
		ToCell  [][]float64 `json:"to_cell"`
	}) {
		geometry := Geometry(v.Geometry)
		for _, sample := range v.ToWorld {
			x, y := geometry.ToWorld(Position{int64(sample[0]), int64(sample[1])})
			same(t, []float64{x, y}, sample[2:])
		}
		for _, sample := range append(v.ToCell, []float64{math.NaN(), 0}, []float64{0, math.Inf(1)}) {
			if cell, err := geometry.ToCell(sample[0], sample[1]); len(sample) == 2 {
				ends(t, err, "invalid")
			} else {
				succeeds(t, err)
				same(t, cell, Cell{int32(sample[2]), int32(sample[3])})
			}
		}
	})
}

// scriptCall has every field that some call is given, or gives.
type scriptCall struct {
	Call, Error, Uptake                               string
	Now, Time, Duration, Began, Local, Sent, Received int64
	GameTime                                          int64 `json:"game_time"`
	Speed, Steps, Corner, Ticket                      uint32
	Cell, Start                                       pair
	Path, Walk, Bytes                                 hexed
	Walks                                             []hexed
	Paces                                             []uint32
	Place, Position                                   []int64
}

// on makes the call, and gives its result and the one that it should have had.
func (c scriptCall) on(unit *Timeline, tickets map[uint32]Ticket) (got, want any, err error) {
	switch c.Call {
	case "place":
		err = unit.Place(c.Now, c.Cell.cell(), c.Speed)
	case "set_speed":
		err = unit.SetSpeed(c.Now, c.Speed)
	case "stun":
		err = unit.Stun(c.Now, c.Duration)
	case "stop":
		err = unit.Stop(c.Now)
	case "order":
		tickets[c.Ticket], got, err = unit.Order(c.Now)
		want = c.Start.cell()
	case "claim":
		tickets[c.Ticket], err = unit.Claim(c.Now, c.Began, c.Start.cell())
	case "follow":
		got, err = unit.Follow(c.Now, tickets[c.Ticket], must(DecodePath(c.Path)), c.Paces)
		want = c.Uptake
	case "rest":
		var path *Path
		if tickets[c.Ticket], path, err = unit.Rest(c.Time); err == nil {
			got, want = path.Encode(), c.Path
		}
	case "cut":
		got, err = unit.Cut(tickets[c.Ticket], c.Steps, c.Corner == 1)
		want = c.Uptake
	case "news":
		var news []hexed
		for _, walk := range unit.TakeNews() {
			news = append(news, walk.Encode())
		}
		got, want = news, c.Walks
	case "add":
		err = unit.Add(c.Now, must(DecodeWalk(c.Walk)))
	case "encode":
		got, want = unit.Encode(c.Now), c.Bytes
	case "decode":
		err = unit.Decode(c.Bytes)
	case "at":
		place, _ := unit.At(c.Time)
		join, _ := unit.JoinCell(c.Time)
		got, want = []any{numbersOf(place, join), place.Arrived}, []any{c.Place[:10], c.Place[10] == 1}
	case "drawn":
		drawn, _ := unit.Drawn(c.Time)
		got, want = []int64{drawn.X, drawn.Y}, c.Position
	case "arrival":
		got, want = timeOrNone(unit.ArrivalTime()), c.Time
	default:
		err = errors.New("no such call")
	}
	return got, want, err
}

type script struct {
	vector
	TimelineOptions
	Calls []scriptCall
}

func TestTimelines(t *testing.T) {
	each(t, "timelines.json", "timelines", func(t *testing.T, v script) {
		unit, tickets := must(NewTimeline(v.TimelineOptions)), map[uint32]Ticket{}
		for i, call := range v.Calls {
			if got, want, err := call.on(unit, tickets); ends(t, err, call.Error) {
				same(t, []any{i, call.Call, got}, []any{i, call.Call, want})
			}
		}
	})
}

func TestBadTimelines(t *testing.T) {
	each(t, "timelines.json", "bad_timelines", func(t *testing.T, v struct {
		vector
		Repeat int
	}) {
		var unit Timeline
		succeeds(t, unit.Place(0, Cell{7, 9}, 5000))
		ends(t, unit.Decode([]byte(strings.Repeat(string(v.Bytes), v.Repeat))), v.Error)
		place, _ := unit.At(0)
		same(t, place.Cell, Cell{7, 9})
	})
}

func TestClocks(t *testing.T) {
	each(t, "timelines.json", "clocks", func(t *testing.T, v script) {
		var clock Clock
		for _, call := range v.Calls {
			if call.Call == "add" {
				ends(t, clock.Add(ClockSample{call.Sent, call.Received, call.GameTime}), call.Error)
			} else {
				same(t, clock.Time(call.Local), call.Time)
			}
		}
	})
}

func TestFurtherWalks(t *testing.T) {
	file := os.Getenv("OCTWAY_WALKS")
	if file == "" {
		t.Skip("OCTWAY_WALKS is not set")
	}
	var entries []struct {
		Walk struct {
			Path                      PathFields
			Sequence, Speed, Diagonal uint32
			Offset                    int64
			StartTime                 int64 `json:"start_time"`
			LeadX                     int32 `json:"lead_x"`
			LeadY                     int32 `json:"lead_y"`
		}
		Length  int64
		Samples [][3]int64 `json:"time_x_y"`
	}
	succeeds(t, json.Unmarshal(must(os.ReadFile(file)), &entries))
	same(t, len(entries) > 0, true)
	for _, entry := range entries {
		w := entry.Walk
		walk := must(NewWalk(WalkFields{
			must(NewPath(w.Path)), w.Sequence, w.StartTime, w.Offset, w.Speed, w.Diagonal, w.LeadX, w.LeadY}))
		same(t, walk.Length(), entry.Length)
		for _, sample := range entry.Samples {
			same(t, walk.At(sample[0]).Position, Position{sample[1], sample[2]})
		}
	}
}
