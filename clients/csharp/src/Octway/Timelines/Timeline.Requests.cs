using System;
using System.Collections.Generic;

namespace Octway
{
    // What a timeline asks of octway, and what it makes of the answers: a path for an order, and a verdict on a rest.
    public sealed partial class Timeline
    {
        private long _lastTicket;
        private Pending _order;
        private Pending _rest;

        /// <summary>Begins an order to go somewhere, in place of any earlier one. Ask for a path from the start.</summary>
        public (Ticket Ticket, Cell Start) Order(long now)
        {
            long time = ChangeTime(now);
            Cell start = JoinCell(time);
            _order = new Pending(++_lastTicket, time);
            _commandedAt = now;
            return (_order.Ticket, start);
        }

        /// <summary>Begins an order with a client's own path. Have the path checked before you follow it.</summary>
        /// <exception cref="PathException">
        /// It began outside the tolerance, or before the last order, stop or placing, or not at the join cell of that time.
        /// </exception>
        public Ticket Claim(long now, long began, Cell start)
        {
            Walk.CheckTime(began);
            // A time further ahead would put off every later change, such as a stun.
            long time = Math.Min(began, ChangeTime(now));
            if (Math.Abs(now - began) > _tolerance)
                throw PathException.Invalid($"the path began at {began}, which is past the tolerance of {_tolerance} from {now}");
            if (began < _commandedAt)
                throw PathException.Invalid($"the path began at {began}, before the order, stop or placing at {_commandedAt}");
            Cell join = JoinCell(began);
            if (start != join)
                throw PathException.Invalid($"the path starts at {start}, and the unit was joining {join}");
            _order = new Pending(++_lastTicket, time) { IsClaim = true };
            return _order.Ticket;
        }

        /// <summary>Ends an order, by joining its path on. The paces are a route's or a verdict's.</summary>
        public Uptake Follow(long now, Ticket ticket, GridPath path, IReadOnlyList<uint> paces = null)
        {
            _ = At(now); // a bad time, or no walk, is an error even if the answer is stale
            var paced = new PacedPath(path ?? throw new ArgumentNullException(nameof(path)), paces);
            _ = Walk.Draft(path, _diagonal); // and so is a path that no walk can take
            if (_order?.Ticket.Number != ticket.Number)
                return Uptake.Stale;
            long time = Math.Max(Math.Max(_order.Time, _changedAt), _order.IsClaim ? 0 : now);
            Uptake uptake = _order.IsOutdated || _rest != null ? Uptake.AskAgain : Join(now, time, paced);
            _order = null;
            return uptake;
        }

        /// <summary>
        /// For when the world changes, at a time no later than now + delay: the steps that the unit has yet to
        /// finish then. Have them checked, with <c>Agent.LeaveBlockedStart</c>.
        /// </summary>
        public (Ticket Ticket, GridPath Path) Rest(long time)
        {
            Walk.CheckTime(time);
            // It takes the place of one that has had no verdict, and so must cover that one's time too.
            long from = Math.Max(Math.Min(time, _rest?.Time ?? time), _changedAt);
            var way = new RestOfWay(_schedule.WayFrom(from));
            _rest = new Pending(++_lastTicket, from) { Way = way };
            _order?.Outdate();
            return (_rest.Ticket, way.Path);
        }

        /// <summary>
        /// Give it the steps of every verdict on a rest, and whether the fault is a corner. The walk then ends where the
        /// legal part does. A unit that is already on the barred step turns back, unless it has passed the corner that bars it.
        /// </summary>
        public Uptake Cut(Ticket ticket, uint legalSteps, bool isCorner)
        {
            if (_rest?.Ticket.Number != ticket.Number)
                return Uptake.Stale;
            if (_rest.IsOutdated)
                return Uptake.AskAgain;
            uint steps = isCorner && legalSteps == 0 && _rest.Way.IsPastCorner ? 1 : legalSteps;
            if (steps < _rest.Way.Path.Steps)
                Replace(_rest.Time, _rest.Way.LegalPart((int)steps));
            _rest = null;
            return Uptake.Taken;
        }

        private Uptake Join(long now, long time, PacedPath paced)
        {
            DropSpent(now);
            PacedWalk current = _schedule.At(time);
            int behind = paced.Path.StepsTo(current.Walk.JoinCell(time));
            if (behind < 0)
            {
                // If it walked on, the next answer could miss it too. Once it stands, none can.
                Stop(now);
                return Uptake.AskAgain;
            }
            List<PacedWalk> drafts = paced.Drafts(behind, paced.Path.Steps, current.Walk.Diagonal);
            // The step that the unit is on keeps its own pace.
            if (drafts.Count > 0 && drafts[0].Pace == current.Pace)
                drafts[0] = new PacedWalk(current.Walk.Splice(time, drafts[0].Walk.Path), current.Pace);
            else
                drafts.Insert(0, new PacedWalk(current.Walk.Stop(time), current.Pace));
            Replace(time, drafts);
            return Uptake.Taken;
        }

        /// <summary>An order or a rest that awaits its answer.</summary>
        private sealed class Pending
        {
            public Pending(long ticket, long time)
            {
                Ticket = new Ticket(ticket);
                Time = time;
            }

            public Ticket Ticket { get; }
            public long Time { get; }

            /// <summary>Of an order.</summary>
            public bool IsClaim { get; set; }

            /// <summary>Of a rest.</summary>
            public RestOfWay Way { get; set; }

            /// <summary>For an order, the world has changed since. For a rest, the walks have.</summary>
            public bool IsOutdated { get; private set; }

            public void Outdate() => IsOutdated = true;
        }
    }
}
