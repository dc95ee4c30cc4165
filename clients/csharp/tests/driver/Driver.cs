using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using Octway;
using Octway.Client;

namespace Conformance
{
    /// <summary>One command of the tests that every client shares, which tests/conformance/README.md describes.</summary>
    internal sealed class Driver
    {
        private readonly OctwayClient _client;
        private readonly Outbox _outbox;
        private readonly string[] _words; // the id, the timeout, the verb and its arguments

        private Driver(OctwayClient client, Outbox outbox, string line)
        {
            _client = client;
            _outbox = outbox;
            _words = line.Split(' ');
        }

        private static void Main(string[] arguments)
        {
            var options = new ClientOptions { Token = arguments[1] == "-" ? null : arguments[1] };
            if (arguments[2] != "0")
                options.MapMemoryBytes = Parse(arguments[2]);
            using (var client = new OctwayClient(arguments[0].Split(','), options))
            using (var outbox = new Outbox(client, arguments[3] == "0" ? Outbox.DefaultMaxBytes : Parse(arguments[3])))
            {
                Console.WriteLine("ready");
                for (string line; (line = Console.ReadLine()) != null;)
                    new Driver(client, outbox, line).Begin();
            }
        }

        private static long Parse(string number) => long.Parse(number, CultureInfo.InvariantCulture);

        private static GridPath Standing(int x) => GridPath.FromCells(new[] { new Cell(x, 0) });

        private static PlanMember Member(int x)
        {
            var timeline = new Timeline();
            timeline.Place(0, new Cell(x, 0), 1000);
            return new PlanMember { Timeline = timeline, Goal = new Cell(x, 1), Speed = 1000 };
        }

        private static Cell LastGoal(IReadOnlyList<Walk> walks) => walks[walks.Count - 1].Path.Goal;

        private static async Task<string> Say<T>(Task<T> call, Func<T, object> result) => $"{result(await call)}";

        private static Task<string> SayEach<T>(Task<T> call, Func<T, IEnumerable<int>> results) => Say(call, reply => string.Join(" ", results(reply)));

        private string Word(int argument) => _words[3 + argument];

        private int Number(int argument) => (int)Parse(Word(argument));

        private World NamedWorld() => Regex.IsMatch(Word(0), "^[0-9a-f]{32}$") ? new World { MapHash = Word(0) } : new World { Map = Word(0) };

        private T Timed<T>(T request) where T : Request
        {
            if (_words[1] != "0")
                request.Timeout = TimeSpan.FromMilliseconds(Parse(_words[1]));
            if (request is WorldRequest about)
                about.World = NamedWorld();
            if (request is MatchRequest recorded)
                recorded.Match = Word(0);
            return request;
        }

        private async void Begin()
        {
            string result;
            try
            {
                result = $"ok {await RunAsync()}";
            }
            catch (ServiceException error)
            {
                result = $"{Regex.Replace($"{error.Code}", @"\B[A-Z]", "_$0").ToUpperInvariant()} {error.Message}";
            }
            catch (Exception error) when (error is PathException || error is ObjectDisposedException)
            {
                result = $"OTHER {error.Message}";
            }
            Console.WriteLine($"{_words[0]} {result.Replace('\n', ' ')}");
        }

        private Task<string> RunAsync()
        {
            switch (_words[2])
            {
                case "find": return Find();
                case "check": return Check();
                case "sight": return Sight();
                case "plan": return Plan();
                case "reach": return Say(_client.ReachAsync(Timed(new ReachRequest { MaxCost = 1 })), reply => reply.Cells.Count);
                case "view": return Say(_client.ViewAsync(Timed(new ViewRequest { Radius = 1 })), reply => reply.Width);
                case "pick": return Say(_client.PickAsync(Timed(new PickRequest { Count = (uint)Number(1) })), reply => reply.Cells.Count);
                case "travel": return Travel();
                case "get_map": return Say(_client.GetMapAsync(Timed(new GetMapRequest())), reply => reply.Data.Width);
                case "info": return Say(_client.InfoAsync(Timed(new InfoRequest { ListMaps = true })), reply => reply.Maps.Count);
                case "put": return PutFloor();
                case "edit": return Edit();
                case "record": return RecordAsync();
                case "snapshot": return Say(_client.SnapshotAsync(Timed(new SnapshotRequest())), page => page.Events.Count);
                case "watch": return Say(_client.WatchAsync(Timed(new WatchRequest { After = (ulong)Number(1) })), page => page.Events.Count);
                case "list_matches":
                    return Say(_client.ListMatchesAsync(Timed(new ListMatchesRequest())), page => string.Join(" ", page.Matches.Select(match => match.Name)));
                case "keep": return _outbox.TryAdd(OneWalk()) ? Task.FromResult("") : throw _outbox.State.LastDrop;
                case "flush": return FlushAsync();
                case "sync": return Task.FromResult("");
                default: throw new InvalidOperationException($"no verb is called {_words[2]}");
            }
        }

        private Task<string> Find()
        {
            FindRequest request = Timed(new FindRequest { Agent = { Size = (uint)Number(3) }, Goals = { new Goal() } });
            request.Starts.AddRange(Enumerable.Repeat(new Cell(Number(1), 0), Number(2)));
            request.World.Indexed = Number(4) == 1;
            request.World.Occupied.AddRange(Enumerable.Repeat(new Cell(-1, -1), Number(5)));
            return SayEach(_client.FindAsync(request), reply => reply.Routes.Select(route => route.Path?.Steps ?? 0));
        }

        private Task<string> Check()
        {
            CheckRequest request = Timed(new CheckRequest());
            request.Paths.AddRange(Enumerable.Repeat(Standing(0), Number(1)));
            return Say(_client.CheckAsync(request), reply => reply.Verdicts.Count);
        }

        private Task<string> Sight()
        {
            SightRequest request = Timed(new SightRequest());
            request.Targets.AddRange(new Cell[Number(1)]);
            return Say(_client.SightAsync(request), reply => reply.Visible.Count);
        }

        private Task<string> Plan()
        {
            PlanRequest request = Timed(new PlanRequest());
            request.Members.AddRange(Enumerable.Range(0, Number(1)).Select(Member));
            return SayEach(_client.PlanAsync(request), reply => reply.Courses.Select(course => LastGoal(course.Timeline.Walks()).Y));
        }

        private Task<string> Travel()
        {
            var request = new TravelRequest { FromMap = "village/street", Start = new Cell(0, 6), ToMap = "village/cellar", Goal = new Goal { X = 2, Y = 2 } };
            if (Word(0) != "-")
                request.Worlds.Add(new World { Map = request.ToMap, MapHash = Word(0) });
            return SayEach(_client.TravelAsync(Timed(request)), reply => reply.Stages.Select(stage => stage.Route.Path.Steps));
        }

        private Task<string> PutFloor()
        {
            var data = new MapData { Width = (uint)Number(0), Height = (uint)Number(1), Cells = new byte[Number(0) * Number(1)] };
            return Put(new PutMapRequest(data) { Replaces = new string('f', 32) }, Number(2));
        }

        private Task<string> Edit()
        {
            World world = NamedWorld();
            world.Patches.Add(new Patch { X = Number(1), Y = 1, Tile = (uint)Number(2) });
            return Put(new PutMapRequest(world), Number(3));
        }

        private Task<string> Put(PutMapRequest request, int size)
        {
            if (size > 0)
                request.Index.Add(new Agent { Size = (uint)size });
            return Say(_client.PutMapAsync(Timed(request)), map => map.Hash);
        }

        private RecordRequest OneWalk() =>
            Timed(new RecordRequest { Events = { new WalkEvent(Word(1), new Walk(Standing(Number(3)), 0, 0, (uint)Number(2))) } });

        private async Task<string> RecordAsync()
        {
            await _client.RecordAsync(OneWalk());
            return "";
        }

        private async Task<string> FlushAsync()
        {
            using (var wait = new CancellationTokenSource(Number(0)))
                await Task.WhenAny(_outbox.FlushAsync(wait.Token));
            OutboxState state = _outbox.State;
            return $"{state.Stored} {state.Waiting} {state.Dropped}";
        }
    }
}
