using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>A client of the real recorder, which has an empty file.</summary>
    internal sealed class RecorderTests : IDisposable
    {
        private const string Duel = "duel";
        private static readonly GridPath East = new GridPath(new Cell(1, 5), new Cell(4, 5), 3, new[] { 3u << 3 });

        private readonly Scratch _scratch = new Scratch();
        private readonly string _program;
        private readonly OctwayClient _client;
        private RealServer _recorder;

        private RecorderTests(string program)
        {
            _program = program;
            _recorder = Observe("0");
            _client = PatientClient(_recorder.Address);
        }

        public static void Run(Suite suite, string program)
        {
            Action<string, Action<RecorderTests>> test = suite.InScenes(() => new RecorderTests(program));
            test("a snapshot at a time", scene => scene.SnapshotAtATime());
            test("a snapshot in pages", scene => scene.SnapshotInPages());
            test("a record wakes a watch", scene => scene.WatchIsWoken());
            test("a watch times out with an empty page", scene => scene.WatchTimesOut());
            test("a departure", scene => scene.Departures());
            test("a repeat and a conflict", scene => scene.Conflict());
            test("SIGKILL under pipelined records loses and doubles nothing", scene => scene.Killed());
        }

        public void Dispose()
        {
            _client.Dispose();
            _recorder.Dispose();
            _scratch.Dispose();
        }

        private static WalkEvent Walking(string unit, uint sequence = 1, long startTime = 0) =>
            new WalkEvent(unit, new Walk(East, startTime, 5000, sequence), "yard", new string('0', 32));

        private static UnitEvent[] Crowd(int count) => Enumerable.Range(0, count).Select(i => (UnitEvent)Walking($"{i:D4}")).ToArray();

        private static void Same(IEnumerable<UnitEvent> actual, params UnitEvent[] expected) =>
            Sequence(expected.Select(Describe), actual.Select(Describe));

        private static string Describe(UnitEvent each) => $"{each.GetType().Name}:{Convert.ToBase64String(WireWriter.Encode(each))}";

        private RealServer Observe(string port) => new RealServer(_program, $"observe \"{_scratch.File}\"", port);

        private Task Record(params UnitEvent[] events)
        {
            var request = new RecordRequest { Match = Duel };
            request.Events.AddRange(events);
            return _client.RecordAsync(request);
        }

        private EventPage Snapshot(long? time = null, long until = 0, string afterUnit = null) =>
            Await(_client.SnapshotAsync(new SnapshotRequest { Match = Duel, Time = time, Until = until, AfterUnit = afterUnit }));

        private Task<EventPage> Watch(ulong after = 0, TimeSpan? timeout = null) =>
            _client.WatchAsync(new WatchRequest { Match = Duel, After = after, Timeout = timeout });

        private void SnapshotAtATime()
        {
            const long now = (1L << 53) - 1;
            WalkEvent first = Walking("orc"), second = Walking("orc", 2, now - 1);
            Await(_client.RecordAsync(new RecordRequest { Match = Duel, Events = { second, first }, Now = now, TicksPerSecond = 60 }));
            EventPage page = Snapshot();
            Equal((false, now, 60u), (page.More, page.Now, page.TicksPerSecond));
            Same(page.Events, second);
            Same(Snapshot(0).Events, first);
            Same(Snapshot(0, now).Events, first, second);
            Refused(PathError.Invalid, () => Snapshot(-1));
        }

        private void SnapshotInPages()
        {
            UnitEvent[] events = Crowd(1100);
            Await(Record(events));
            EventPage first = Snapshot(), second = Snapshot(afterUnit: first.Events.Last().Unit);
            Equal((true, false), (first.More, second.More));
            Same(first.Events.Concat(second.Events), events);
        }

        private void WatchIsWoken()
        {
            Await(Record(Walking("elf")));
            Task<EventPage> watch = Watch(Await(Watch()).Cursor);
            That(Await(_client.InfoAsync(new InfoRequest())).Recorder && !watch.IsCompleted, "a recorder holds the watch");
            Await(Record(Walking("orc")));
            Same(Await(watch).Events, Walking("orc"));
        }

        private void WatchTimesOut()
        {
            Await(Record(Walking("orc")));
            ulong cursor = Await(Watch()).Cursor;
            for (int attempt = 0; ; attempt++)
            {
                try
                {
                    EventPage page = Await(Watch(cursor, TimeSpan.FromMilliseconds(100)));
                    Equal((0, cursor), (page.Events.Count, page.Cursor));
                    return;
                }
                catch (ServiceException error) when (error.Code == ErrorCode.Deadline && attempt < 100)
                {
                    // A busy machine may overrun the grace.
                }
            }
        }

        private void Departures()
        {
            UnitEvent[] events = { Walking("orc", 1, 100), new Departure("orc", 2, 500), new Departure("elf", 0, 0) };
            Await(Record(events));
            List<UnitEvent> seen = Await(Watch()).Events, orc = seen.GetRange(0, 2);
            Same(seen, events);
            Sequence(new[] { null, orc[0], orc[1] }, new[] { 99, 499, 500 }.Select(time => UnitEvent.InForce(orc, time)));
            Same(Snapshot(500).Events);
        }

        private void Conflict()
        {
            Await(Record(Walking("orc")));
            Await(Record(Walking("orc")));
            Contains("orc", Fails(ErrorCode.BadRequest, Record(Walking("elf"), Walking("orc", 1, 9))));
            Same(Await(Watch()).Events, Walking("orc"));
        }

        private void Killed()
        {
            UnitEvent[] events = Crowd(1000);
            var records = new List<Task>();
            foreach (UnitEvent each in events)
            {
                // A hundred are in flight.
                if (records.Count >= 100)
                    Await(records[records.Count - 100]);
                records.Add(Record(each));
                if (records.Count != 300)
                    continue;
                using (RealServer killed = _recorder)
                {
                    killed.Stop("KILL");
                    _recorder = Observe(killed.Port);
                }
            }
            Await(Task.WhenAll(records));
            Same(Await(Watch()).Events.OrderBy(each => each.Unit, StringComparer.Ordinal), events);
        }
    }
}
