using System.Linq;

namespace Octway.Client
{
    /// <summary>A reply that the caller will index, by its request's lists or by its own.</summary>
    internal interface ICounted
    {
        /// <summary>It has as many results as <see cref="Request.ResultsAsked"/>, and its lists agree.</summary>
        bool Fits(int asked);
    }

    public sealed partial class FindRequest
    {
        internal override int ResultsAsked => Starts.Count;
    }

    public sealed partial class FindReply : ICounted
    {
        bool ICounted.Fits(int asked) => Routes.Count == asked;
    }

    public sealed partial class CheckRequest
    {
        internal override int ResultsAsked => Paths.Count;
    }

    public sealed partial class CheckReply : ICounted
    {
        bool ICounted.Fits(int asked) => Verdicts.Count == asked;
    }

    public sealed partial class SightRequest
    {
        internal override int ResultsAsked => Targets.Count;
    }

    public sealed partial class SightReply : ICounted
    {
        bool ICounted.Fits(int asked) => Visible.Count == asked;
    }

    public sealed partial class PlanRequest
    {
        internal override int ResultsAsked => Members.Count;
    }

    public sealed partial class PlanReply : ICounted
    {
        bool ICounted.Fits(int asked) => Courses.Count == asked;
    }

    public sealed partial class ReachReply : ICounted
    {
        bool ICounted.Fits(int asked) =>
            _cellsX == null && Costs.Count == Cells.Count && (Directions == null || Directions.Length == Cells.Count);
    }

    public sealed partial class PickReply : ICounted
    {
        bool ICounted.Fits(int asked) => Routes.Count == 0 || Routes.Count == Cells.Count;
    }

    public sealed partial class ViewReply : ICounted
    {
        bool ICounted.Fits(int asked) => (ulong)Width * Height <= 8 * (ulong)(Seen?.Length ?? 0);
    }

    public sealed partial class TravelReply : ICounted
    {
        bool ICounted.Fits(int asked) =>
            Stages.All(stage => stage.Route != null && (stage.Link == null) == (stage == Stages.Last()));
    }
}
