using System;
using System.Linq;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    internal static class VectorTests
    {
        public static void Run(Suite suite, Json vectors)
        {
            Each(suite, "path", vectors["paths"], GoodPath);
            Each(suite, "bad path", vectors["bad_paths"], entry => Refused(Kind(entry), () => GridPath.Decode(entry["bytes"].Bytes)));
            Each(suite, "walk", vectors["walks"], GoodWalk);
            Each(suite, "bad walk", vectors["bad_walks"], entry => Refused(Kind(entry), () => Walk.Decode(entry["bytes"].Bytes)));
            Each(suite, "change", vectors["changes"], entry => Expect(entry, Change));
            Each(suite, "in force", vectors["in_force"], InForce);
            suite.Test("mutated paths", () => Mutate(vectors["paths"], bytes => GridPath.Decode(bytes).Encode()));
            suite.Test("mutated walks", () => Mutate(vectors["walks"], UseWalk));

            string extra = Environment.GetEnvironmentVariable("OCTWAY_WALKS");
            if (!string.IsNullOrEmpty(extra))
                Each(suite, "OCTWAY_WALKS", Json.Load(extra), ExtraWalk);
        }

        public static void Each(Suite suite, string list, Json entries, Action<Json> test)
        {
            Json[] items = entries.Items;
            That(items.Length > 0, $"there are vectors for {list}");
            for (int i = 0; i < items.Length; i++)
                suite.Test($"{list} {(items[i]["name"].Exists ? items[i]["name"].Text : $"{i}")}", () => test(items[i]));
        }

        /// <summary>The test must throw the entry's error, if it has one.</summary>
        public static void Expect(Json entry, Action<Json> test)
        {
            if (entry["error"].Exists)
                Refused(Kind(entry), () => test(entry));
            else
                test(entry);
        }

        public static long[] Columns(Position at, Cell join) =>
            new[] { at.X, at.Y, at.Distance, at.Steps, at.Cell.X, at.Cell.Y, at.Next.X, at.Next.Y, join.X, join.Y };

        public static PathError Kind(Json entry) =>
            Enum.GetValues(typeof(PathError)).Cast<PathError>().Single(kind => Schema.SameName($"{kind}", entry["error"].Text));

        private static GridPath PathOf(Json fields) => new GridPath(
            fields["start"].Cell, fields["goal"].Cell, fields["steps"].Long,
            fields["moves"].Items.Select(move => move.UInt), fields["legs"].Items.Select(leg => leg.Int));

        private static Walk WalkOf(Json fields, GridPath path, Cell lead) => new Walk(
            path, fields["start_time"].Long, fields["speed"].UInt, fields["sequence"].UInt,
            fields["offset"].Long, fields["diagonal"].UInt, lead.X, lead.Y);

        private static void GoodPath(Json entry)
        {
            string token = entry["token"].Text;
            GridPath path = GridPath.Decode(entry["bytes"].Bytes);
            Equal((entry["start"].Cell, entry["goal"].Cell, entry["steps"].Int), (path.Start, path.Goal, path.Steps));
            Sequence(entry["moves"].Longs, path.Moves.Select(move => (long)move));
            Sequence(entry["legs"].Longs, path.Legs.Select(leg => (long)leg));
            Equal(token, path.ToToken());
            string padded = token.PadRight((token.Length + 3) / 4 * 4, '=');
            foreach (GridPath same in new[] { path, PathOf(entry), GridPath.FromToken(token), GridPath.FromToken(padded) })
                Sequence(entry["canonical"].Bytes, same.Encode());
            if (entry["cells"].Exists)
                Sequence(entry["cells"].Items.Select(cell => cell.Cell), path.Cells());
        }

        private static void GoodWalk(Json entry)
        {
            Walk walk = Walk.Decode(entry["bytes"].Bytes);
            Sequence(entry["bytes"].Bytes, walk.Encode());
            Sequence(entry["bytes"].Bytes, WalkOf(entry, walk.Path, entry["lead"].Cell).Encode());
            Equal((entry["length"].Long, entry["arrival"].Long), (walk.Length, walk.ArrivalTime ?? -1));
            foreach (long[] sample in entry["samples"].Items.Select(row => row.Longs))
            {
                Position at = walk.At(sample[0]);
                Sequence(sample.Skip(1), Columns(at, walk.JoinCell(sample[0])));
                Equal(at.Distance == walk.Length, at.Arrived);
            }
        }

        private static void ExtraWalk(Json entry)
        {
            Json fields = entry["walk"];
            Walk walk = WalkOf(fields, PathOf(fields["path"]), new Cell(fields["lead_x"].Int, fields["lead_y"].Int));
            Equal(entry["length"].Long, walk.Length);
            foreach (long[] sample in entry["time_x_y"].Items.Select(row => row.Longs))
                Sequence(sample, new[] { sample[0], walk.At(sample[0]).X, walk.At(sample[0]).Y });
        }

        private static void Change(Json entry)
        {
            Walk changed = Changed(entry);
            Sequence(entry["result"].Bytes, changed.Encode());
        }

        private static Walk Changed(Json entry)
        {
            Walk walk = Walk.Decode(entry["walk"].Bytes);
            long time = entry["time"].Long;
            switch (entry["change"].Text)
            {
                case "speed": return walk.ChangeSpeed(time, entry["speed"].UInt);
                case "pause": return walk.Pause(time);
                case "stop": return walk.Stop(time);
                default: return walk.Splice(time, GridPath.Decode(entry["path"].Bytes));
            }
        }

        private static void InForce(Json entry)
        {
            var still = new GridPath(default(Cell), default(Cell), 0);
            Walk[] walks = entry["walks"].Items.Select(row => new Walk(still, row.Items[1].Long, 0).WithSequence(row.Items[0].UInt)).ToArray();
            foreach (long[] sample in entry["samples"].Items.Select(row => row.Longs))
                Equal(sample[1], Array.IndexOf(walks, Walk.InForce(walks, sample[0])));
        }

        private static byte[] UseWalk(byte[] bytes)
        {
            Walk walk = Walk.Decode(bytes);
            long time = walk.StartTime + (((walk.ArrivalTime ?? walk.StartTime) - walk.StartTime) / 3);
            Position before = walk.At(time), after = walk.WithSequence(0).Stop(time).At(time);
            Equal((before.X, before.Y), (after.X, after.Y));
            return walk.Encode();
        }

        /// <summary>Damaged bytes are either refused, or stand for something that survives a round trip.</summary>
        private static void Mutate(Json entries, Func<byte[], byte[]> recode)
        {
            var random = new Random(7411);
            int accepted = 0, refused = 0;
            foreach (byte[] original in entries.Items.Select(entry => entry["bytes"].Bytes).Where(bytes => bytes.Length > 0))
            {
                for (int round = 0; round < 300; round++)
                {
                    byte[] bytes = original.Take(round % 4 == 0 ? 1 + random.Next(original.Length) : original.Length).ToArray();
                    for (int changes = round % 4; changes > 0; changes--)
                        bytes[random.Next(bytes.Length)] = (byte)random.Next(256);
                    try
                    {
                        bytes = recode(bytes);
                    }
                    catch (PathException)
                    {
                        refused++;
                        continue;
                    }
                    Sequence(bytes, recode(bytes));
                    accepted++;
                }
            }
            That(accepted > 0 && refused > 0, "some mutants are accepted, and some refused");
        }
    }
}
