using System.Collections.Generic;

namespace Octway.Client
{
    public sealed partial class PutMapRequest
    {
        /// <summary>Puts a loaded or cached map, with its patches made permanent.</summary>
        public PutMapRequest(World edited)
        {
            Edited = edited;
        }

        public PutMapRequest(MapData data)
        {
            Data = data;
        }

        internal override IEnumerable<World> NamedWorlds => new[] { Edited };
    }
}
