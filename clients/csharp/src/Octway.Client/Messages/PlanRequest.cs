namespace Octway.Client
{
    public sealed partial class PlanRequest
    {
        // A walk that is over may have legs or a lead, which the planner would refuse.
        internal override long TimelinesFrom => Time;
    }
}
