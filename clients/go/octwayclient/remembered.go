package octwayclient

// The maps that this client has put. A replica that lacks one, because it is new or has dropped it
// from its cache, is given it again.

import (
	"bytes"
	"container/list"
	"strings"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

const (
	// A server takes no more in one PutMap.
	mostIndexedAgents  = 64
	mostPutsForAnIndex = 3
	lacksIndex         = "world.indexed: this server holds no index of"
	// About what a map costs beside its encoded fields.
	rememberedOverhead = 256
)

// recipe is how to put a map. Its parts are each an encoded PutMap, and so are they all together.
type recipe struct {
	source  []byte
	agents  [][]byte // newest first
	isWhole bool     // it needs no other map
	base    string   // the hash of the map that it edits, if it names one
}

func recipeOf(put *pb.PutMap) (r recipe, err error) {
	edited := put.GetEdited()
	r.isWhole, r.base = edited == nil || edited.Data != nil, edited.GetMapHash()
	r.agents = make([][]byte, len(put.Index))
	for i := range put.Index {
		if r.agents[i], err = marshal(nil, &pb.PutMap{Index: put.Index[i : i+1]}); err != nil {
			return r, err
		}
	}
	r.source, err = marshal(nil, &pb.PutMap{Source: put.Source})
	return r, err
}

// merge gives a recipe with the agents of both.
func (r recipe) merge(newer recipe) recipe {
	agents := append(newer.agents, r.agents...)
	// Whole data is better than an edit, which needs its base.
	if newer.isWhole && !r.isWhole {
		r = newer
	}
	r.agents = nil
	isListed := map[string]bool{}
	for _, agent := range agents {
		if !isListed[string(agent)] && len(r.agents) < mostIndexedAgents {
			r.agents, isListed[string(agent)] = append(r.agents, agent), true
		}
	}
	return r
}

func (r recipe) size() int {
	size := rememberedOverhead + len(r.source)
	for _, agent := range r.agents {
		size += len(agent)
	}
	return size
}

func (r recipe) body() []byte {
	return bytes.Join(append([][]byte{r.source}, r.agents...), nil)
}

type rememberedMap struct {
	recipe
	hash       string
	element    *list.Element
	put        *call  // while it is being put again
	parked     queue  // the calls that wait for that
	restoredAt uint64 // the number of attempts that had been sent when it was last put again
}

// mapMemory is guarded by the dispatcher's lock.
type mapMemory struct {
	byHash           map[string]*rememberedMap
	byUse            list.List // least recently used first
	bytes, mostBytes int
}

func (m *mapMemory) recall(hash string) *rememberedMap {
	known := m.byHash[hash]
	if known != nil {
		m.byUse.MoveToBack(known.element)
	}
	return known
}

func (m *mapMemory) remember(hash string, r recipe) {
	known := m.recall(hash)
	if known != nil {
		r = known.merge(r)
	}
	// An edit that changed nothing could not bring its own base back.
	if r.base == hash || r.size() > m.mostBytes {
		return
	}
	if known == nil {
		known = &rememberedMap{hash: hash}
		m.byHash[hash], known.element = known, m.byUse.PushBack(known)
	} else {
		m.bytes -= known.size()
	}
	known.recipe = r
	m.bytes += r.size()
	for e := m.byUse.Front(); e != known.element && m.bytes > m.mostBytes; {
		old := e.Value.(*rememberedMap)
		if e = e.Next(); old.put == nil {
			m.byUse.Remove(old.element)
			delete(m.byHash, old.hash)
			m.bytes -= old.size()
			old.recipe = recipe{} // a call that once waited for it still points to it
		}
	}
}

func (d *dispatcher) remember(hash string, r recipe) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.maps.remember(hash, r)
}

// lackingVersion goes by the refusal, which quotes the hash, since a Travel may name several.
func lackingVersion(c *call, refusal string) string {
	for _, hash := range c.versions {
		if len(c.versions) == 1 || strings.Contains(refusal, hash) {
			return hash
		}
	}
	return ""
}

// waitsFor finds a ring of edits that undo each other, none of which can be put first.
func (m *rememberedMap) waitsFor(c *call) bool {
	for ; m.put != nil && m.put != c; m = m.put.awaited {
		if m.put.awaited == nil || m.put.queue != &m.put.awaited.parked {
			return false
		}
	}
	return m.put == c
}

// restoreFor sees to a call that was refused as UNKNOWN_VERSION, or gives false if it cannot.
func (d *dispatcher) restoreFor(c *call, refusal string) bool {
	m := d.maps.recall(lackingVersion(c, refusal))
	if m == nil || c.isAbandoned || m.waitsFor(c) {
		return false
	}
	// If the map has been put again since the call was sent, resending is enough.
	if c.serial <= m.restoredAt {
		d.resend(c)
		return true
	}
	// If putting it again does not help, the index was never put for this agent.
	if c.awaited == m && strings.Contains(refusal, lacksIndex) {
		c.indexRefusals++
	} else {
		c.awaited, c.indexRefusals = m, 0
	}
	if c.indexRefusals == mostPutsForAnIndex {
		return false
	}
	if m.put == nil {
		m.put = newCall()
		m.put.operation, m.put.body = opPutMap, m.body()
		m.put.versions, m.put.restores = []string{m.base}, m
		// Others may come to wait for it, so it has at least the usual time.
		d.begin(m.put, d.now()+longer(c.deadline-d.now(), d.timeout))
	}
	m.parked.pushBack(c)
	return true
}

func (d *dispatcher) restored(m *rememberedMap, err error) {
	m.put = nil
	if err != nil {
		d.failAll(&m.parked, err)
		return
	}
	m.restoredAt = d.attempts
	d.resendAll(&m.parked)
}
