using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Octway.Client
{
    /// <summary>
    /// Pipelines requests to an octway service, and resends them when a server fails. It connects
    /// when first used, and any number of threads may share it. A request that does not run fails
    /// with a <see cref="ServiceException"/>.
    /// </summary>
    public sealed class OctwayClient : IDisposable
    {
        private readonly Dispatcher _dispatcher;

        /// <summary>Each address is HOST:PORT, or [HOST]:PORT for IPv6.</summary>
        public OctwayClient(params string[] addresses) : this(addresses, new ClientOptions()) { }

        /// <summary>Each address is HOST:PORT, or [HOST]:PORT for IPv6.</summary>
        public OctwayClient(IEnumerable<string> addresses, ClientOptions options)
        {
            _dispatcher = new Dispatcher(new AddressRing(addresses), options ?? throw new ArgumentNullException(nameof(options)));
        }

        /// <summary>Finds a cheapest path from each start.</summary>
        public Task<FindReply> FindAsync(FindRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<FindReply>(request, cancellationToken);

        /// <summary>Says whether paths are legal, by the rules that Find uses.</summary>
        public Task<CheckReply> CheckAsync(CheckRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<CheckReply>(request, cancellationToken);

        /// <summary>Lists every cell within a budget.</summary>
        public Task<ReachReply> ReachAsync(ReachRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<ReachReply>(request, cancellationToken);

        /// <summary>Says which targets can be seen from a cell.</summary>
        public Task<SightReply> SightAsync(SightRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<SightReply>(request, cancellationToken);

        /// <summary>Gives all that can be seen from a cell.</summary>
        public Task<ViewReply> ViewAsync(ViewRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<ViewReply>(request, cancellationToken);

        /// <summary>Picks distinct cells where an agent fits.</summary>
        public Task<PickReply> PickAsync(PickRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<PickReply>(request, cancellationToken);

        /// <summary>Finds the cheapest way across maps, by steps and links.</summary>
        public Task<TravelReply> TravelAsync(TravelRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<TravelReply>(request, cancellationToken);

        /// <summary>Plans units round each other. Each timeline is sent from the plan's time on.</summary>
        public Task<PlanReply> PlanAsync(PlanRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<PlanReply>(request, cancellationToken);

        /// <summary>Gets a map's cells, with patches applied.</summary>
        public Task<GetMapReply> GetMapAsync(GetMapRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<GetMapReply>(request, cancellationToken);

        /// <summary>Caches a map under its hash. The client puts it again, with its indexes, on any server that lacks it.</summary>
        public Task<MapInfo> PutMapAsync(PutMapRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<MapInfo>(request, cancellationToken);

        /// <summary>Gets the server's version, limits and maps. Also serves as a ping.</summary>
        public Task<InfoReply> InfoAsync(InfoRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<InfoReply>(request, cancellationToken);

        /// <summary>Stores events in a recorder, and ends once they are on disk.</summary>
        public Task RecordAsync(RecordRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<RecordReply>(request, cancellationToken);

        /// <summary>Gets a page of the walks in force at a time.</summary>
        public Task<EventPage> SnapshotAsync(SnapshotRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<EventPage>(request, cancellationToken);

        /// <summary>Gets the events after a cursor. It waits for some, and at the timeout gives an empty page.</summary>
        public Task<EventPage> WatchAsync(WatchRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<EventPage>(request, cancellationToken);

        /// <summary>Gets a page of a recorder's matches, in order of name.</summary>
        public Task<MatchList> ListMatchesAsync(ListMatchesRequest request, CancellationToken cancellationToken = default(CancellationToken)) =>
            CallAsync<MatchList>(request, cancellationToken);

        /// <summary>Closes the connections. Unanswered requests fail with <see cref="ObjectDisposedException"/>.</summary>
        public void Dispose() => _dispatcher.Dispose();

        private async Task<T> CallAsync<T>(Request request, CancellationToken cancellationToken)
        {
            if (request == null)
                throw new ArgumentNullException(nameof(request));
            cancellationToken.ThrowIfCancellationRequested();
            Call call = _dispatcher.Submit(request);
            using (cancellationToken.Register(() => _dispatcher.Cancel(call, cancellationToken)))
                return (T)await call.Result.ConfigureAwait(false);
        }
    }
}
