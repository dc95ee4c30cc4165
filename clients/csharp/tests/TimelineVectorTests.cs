using System;
using System.Collections.Generic;
using System.Linq;
using static Octway.Tests.Assert;
using static Octway.Tests.VectorTests;

namespace Octway.Tests
{
    /// <summary>Plays one script of timelines.json.</summary>
    internal sealed class TimelineVectorTests
    {
        private readonly Dictionary<long, Ticket> _tickets = new Dictionary<long, Ticket>();
        private readonly Timeline _timeline;

        private TimelineVectorTests(Json options)
        {
            _timeline = new Timeline(options["delay"].Long, options["tolerance"].Long, options["diagonal"].UInt);
        }

        public static void Run(Suite suite, Json vectors)
        {
            Each(suite, "timeline", vectors["timelines"], entry => Play(entry, new TimelineVectorTests(entry).Make));
            Each(suite, "bad timeline", vectors["bad_timelines"], BadTimeline);
            Each(suite, "clock", vectors["clocks"], Clock);
        }

        private static void Play(Json script, Action<Json> make)
        {
            Json[] calls = script["calls"].Items;
            for (int i = 0; i < calls.Length; i++)
            {
                try
                {
                    Expect(calls[i], make);
                }
                catch (Exception error)
                {
                    throw new InvalidOperationException($"call {i}, {calls[i]["call"].Text}", error);
                }
            }
        }

        private static void BadTimeline(Json entry)
        {
            byte[] once = entry["bytes"].Bytes, bytes = Enumerable.Repeat(once, entry["repeat"].Int).SelectMany(part => part).ToArray();
            var timeline = new Timeline();
            timeline.Place(0, new Cell(3, 4), 1);
            Refused(Kind(entry), () => timeline.Decode(bytes));
            Equal(new Cell(3, 4), timeline.At(0).Cell);
        }

        private static void Clock(Json entry)
        {
            var clock = new GameClock();
            Play(entry, call =>
            {
                if (call["call"].Text == "add")
                    clock.Add(call["sent"].Long, call["received"].Long, call["game_time"].Long);
                else
                    Equal(call["time"].Long, clock.TimeAt(call["local"].Long));
            });
        }

        private static void Took(Json call, Uptake uptake) => That(Schema.SameName($"{uptake}", call["uptake"].Text), $"{uptake} is right");

        private Ticket TicketOf(Json call) => _tickets.TryGetValue(call["ticket"].Long, out Ticket ticket) ? ticket : default(Ticket);

        private void Make(Json call)
        {
            long now = call["now"].Long, time = call["time"].Long, ticket = call["ticket"].Long;
            switch (call["call"].Text)
            {
                case "place": _timeline.Place(now, call["cell"].Cell, call["speed"].UInt); break;
                case "set_speed": _timeline.SetSpeed(now, call["speed"].UInt); break;
                case "stun": _timeline.Stun(now, call["duration"].Long); break;
                case "stop": _timeline.Stop(now); break;
                case "claim": _tickets[ticket] = _timeline.Claim(now, call["began"].Long, call["start"].Cell); break;
                case "cut": Took(call, _timeline.Cut(TicketOf(call), call["steps"].UInt, call["corner"].Long == 1)); break;
                case "add": _timeline.Add(now, Walk.Decode(call["walk"].Bytes)); break;
                case "encode": Sequence(call["bytes"].Bytes, _timeline.Encode(now)); break;
                case "decode": _timeline.Decode(call["bytes"].Bytes); break;
                case "arrival": Equal(time, _timeline.ArrivalTime ?? -1); break;
                case "order":
                    var order = _timeline.Order(now);
                    _tickets[ticket] = order.Ticket;
                    Equal(call["start"].Cell, order.Start);
                    break;
                case "follow":
                    uint[] paces = call["paces"].Items.Select(number => number.UInt).ToArray();
                    Took(call, _timeline.Follow(now, TicketOf(call), GridPath.Decode(call["path"].Bytes), paces));
                    break;
                case "rest":
                    var rest = _timeline.Rest(time);
                    _tickets[ticket] = rest.Ticket;
                    Sequence(call["path"].Bytes, rest.Path.Encode());
                    break;
                case "news":
                    Sequence(call["walks"].Items.Select(walk => Convert.ToBase64String(walk.Bytes)),
                             _timeline.TakeNews().Select(walk => Convert.ToBase64String(walk.Encode())).ToArray());
                    break;
                case "at":
                    Position at = _timeline.At(time);
                    Sequence(call["place"].Longs, Columns(at, _timeline.JoinCell(time)).Concat(new[] { at.Arrived ? 1L : 0 }));
                    break;
                case "drawn": Sequence(call["position"].Longs, new[] { _timeline.Drawn(time).X, _timeline.Drawn(time).Y }); break;
                default: throw new InvalidOperationException("no such call");
            }
        }
    }
}
