using System.Collections.Generic;

namespace Octway.Client
{
    public sealed partial class TravelRequest
    {
        internal override IEnumerable<World> NamedWorlds => Worlds;
    }
}
