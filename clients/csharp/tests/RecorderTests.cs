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
        private readonly OctwayClient _client;
        private readonly RealServer _recorder;

        private RecorderTests(Func<string, RealServer> start)
        {
            _recorder = start($"observe \"{_scratch.File}\"");
            _client = PatientClient(_recorder.Address);
        }

        public static void Run(Suite suite, Func<string, RealServer> start)
        {
            Action<string, Action<RecorderTests>> test = suite.InScenes(() => new RecorderTests(start));
            test("a snapshot at a time", scene => scene.SnapshotAtATime());
            test("a snapshot in pages", scene => scene.SnapshotInPages());
            test("a departure", scene => scene.Departures());
            test("a list of matches", scene => scene.Matches());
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

        private Task Record(params UnitEvent[] events)
        {
            var request = new RecordRequest { Match = Duel };
            request.Events.AddRange(events);
            return _client.RecordAsync(request);
        }

        private EventPage Snapshot(long? time = null, long until = 0, string afterUnit = null) =>
            Await(_client.SnapshotAsync(new SnapshotRequest { Match = Duel, Time = time, Until = until, AfterUnit = afterUnit }));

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

        private void Matches()
        {
            Await(_client.RecordAsync(new RecordRequest { Match = Duel, Events = { Walking("orc", 1, 100) }, Now = 900, TicksPerSecond = 60 }));
            RecordedMatch match = Await(_client.ListMatchesAsync(new ListMatchesRequest())).Matches.Single();
            Equal((Duel, 1ul, 100L, 900L, 60u), (match.Name, match.Events, match.FirstTime, match.LastTime, match.TicksPerSecond));
            Equal(0, Await(_client.ListMatchesAsync(new ListMatchesRequest { AfterMatch = Duel })).Matches.Count);
        }

        private void Departures()
        {
            UnitEvent[] events = { Walking("orc", 1, 100), new Departure("orc", 2, 500), new Departure("elf", 0, 0) };
            Await(Record(events));
            List<UnitEvent> seen = Await(_client.WatchAsync(new WatchRequest { Match = Duel })).Events, orc = seen.GetRange(0, 2);
            Same(seen, events);
            Sequence(new[] { null, orc[0], orc[1] }, new[] { 99, 499, 500 }.Select(time => UnitEvent.InForce(orc, time)));
            Same(Snapshot(500).Events);
        }
    }
}
