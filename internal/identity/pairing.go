package identity

// Search lists the candidates that may be a seeker's partner, each once.
type Search[T any] func(seeker T) []T

// ByKeys finds the candidates that share a key with the seeker, in the order of its keys and then of the candidates.
func ByKeys[T comparable](candidates []T, keysOf func(T) []string) Search[T] {
	holders := map[string][]T{}
	for _, candidate := range candidates {
		for _, key := range keysOf(candidate) {
			holders[key] = append(holders[key], candidate)
		}
	}
	return func(seeker T) (found []T) {
		keys := keysOf(seeker)
		if len(keys) == 1 {
			return holders[keys[0]]
		}
		isFound := map[T]bool{}
		for _, key := range keys {
			for _, candidate := range holders[key] {
				if !isFound[candidate] {
					isFound[candidate] = true
					found = append(found, candidate)
				}
			}
		}
		return found
	}
}

// Where keeps the candidates that meet a further condition.
func (search Search[T]) Where(fits func(seeker, candidate T) bool) Search[T] {
	return func(seeker T) (found []T) {
		for _, candidate := range search(seeker) {
			if fits(seeker, candidate) {
				found = append(found, candidate)
			}
		}
		return found
	}
}

// Pairing gives each seeker at most one partner, and no candidate to two seekers. The caller runs its most reliable search first,
// so that weak evidence never takes a candidate that strong evidence gives to another seeker.
type Pairing[T comparable] struct {
	Partners map[T]T
	// Unsure has the seekers for which TakeOnly found several candidates. Later searches skip these seekers.
	Unsure map[T][]T

	seekers []T
	isTaken map[T]bool
}

// NewPairing starts with no partners.
func NewPairing[T comparable](seekers []T) *Pairing[T] {
	return &Pairing[T]{Partners: map[T]T{}, Unsure: map[T][]T{}, seekers: seekers, isTaken: map[T]bool{}}
}

// Open lists the seekers that have no partner and are not unsure.
func (p *Pairing[T]) Open() (seekers []T) {
	for _, seeker := range p.seekers {
		if _, hasPartner := p.Partners[seeker]; !hasPartner && p.Unsure[seeker] == nil {
			seekers = append(seekers, seeker)
		}
	}
	return seekers
}

// Free lists the candidates that have no partner yet.
func (p *Pairing[T]) Free(candidates []T) (free []T) {
	for _, candidate := range candidates {
		if !p.isTaken[candidate] {
			free = append(free, candidate)
		}
	}
	return free
}

// TakeFirst gives each open seeker the first free candidate that the search finds.
func (p *Pairing[T]) TakeFirst(search Search[T]) {
	for _, seeker := range p.Open() {
		for _, candidate := range search(seeker) {
			if !p.isTaken[candidate] {
				p.join(seeker, candidate)
				break
			}
		}
	}
}

// TakeOnly gives each open seeker the free candidate that the search finds. If it finds several, the seeker is unsure.
func (p *Pairing[T]) TakeOnly(search Search[T]) {
	for _, seeker := range p.Open() {
		switch free := p.Free(search(seeker)); {
		case len(free) == 1:
			p.join(seeker, free[0])
		case len(free) > 1:
			p.Unsure[seeker] = free
		}
	}
}

func (p *Pairing[T]) join(seeker, candidate T) {
	p.Partners[seeker] = candidate
	p.isTaken[candidate] = true
}
