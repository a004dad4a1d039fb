package plugin

import (
	"crypto/rand"
	"slices"
	"sync"
)

// claims knows which objects this operation has put into the stack.
//
// Pulumi deletes the old entry of a stack once a new one has taken its place, and assumes that the two are
// different objects. They are not if a singleton is replaced without a diff, as by --replace, or if get or
// import names a managed object by another id than Pulumi has for it.
type claims struct {
	lock sync.Mutex
	made map[object][]claim
}

type object struct {
	token, identity string
}

type claim struct {
	// stamp is stored with the new entry, to tell it from the old one.
	stamp string
	// urn and readID are those of a get or an import. A create takes the object from any entry.
	urn, readID string
}

// add returns the stamp of the new entry.
func (c *claims) add(r resource, state any, made claim) string {
	c.lock.Lock()
	defer c.lock.Unlock()
	made.stamp = rand.Text()
	if key := (object{r.Name, r.ImportID(state)}); key.identity != "" {
		c.made[key] = append(c.made[key], made)
	}
	return made.stamp
}

// isTakenOver reports whether the object of an entry now belongs to a newer one.
func (c *claims) isTakenOver(r resource, old stored, urn, id string) bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	made := c.made[object{r.Name, r.ImportID(old.state)}]
	own := slices.IndexFunc(made, func(each claim) bool { return each.stamp == old.Stamp })
	return slices.ContainsFunc(made[own+1:], func(newer claim) bool {
		return newer.urn == "" || newer.urn == urn && newer.readID != id
	})
}
