package savedmap

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"

	"topolens/internal/util/order"
	"topolens/workspace"
)

// last is the place after all others.
const last = math.MaxInt32

// Apply makes the changes, and returns what really changed. Another tab may have been at work since they were
// made, so only the fields that a change touches are set, and one to an application that has gone is left out.
func (c *Catalogue) Apply(changes []workspace.Change) (done []workspace.Change) {
	apps, places := slices.Clone(c.Applications), make(map[string]int, len(c.Applications))
	for at, app := range apps {
		places[app.UID] = at
	}
	for _, change := range changes {
		if at, known := places[cmp.Or(change.Before, change.After).UID]; known && change.After == nil {
			done, apps[at] = append(done, workspace.Change{Before: apps[at], At: at}), nil
			delete(places, change.Before.UID)
		}
	}
	var added []workspace.Change
	for _, change := range changes {
		if change.After == nil {
			continue
		}
		if at, known := places[change.After.UID]; known {
			if next := merge(cmp.Or(change.Before, &workspace.Application{}), change.After, apps[at]); next != apps[at] {
				done, apps[at] = append(done, workspace.Change{Before: apps[at], After: next, At: at}), next
			}
		} else if change.Before == nil {
			added = append(added, change)
		}
	}
	apps = slices.DeleteFunc(apps, func(app *workspace.Application) bool { return app == nil })
	order.Sort(added, func(a, b workspace.Change) int { return a.At - b.At })
	for _, change := range added {
		change.At = min(change.At, len(apps))
		done, apps = append(done, change), slices.Insert(apps, change.At, change.After)
	}
	c.Applications = apps
	return done
}

// merge gives current what differs between before and after, or returns current itself if that is nothing new.
// It goes by the JSON, so that no field that a record gains can be forgotten here.
func merge(before, after, current *workspace.Application) *workspace.Application {
	was := fields(current)
	next := mergeFields(fields(before), fields(after), was)
	if reflect.DeepEqual(next, was) {
		return current
	}
	merged := &workspace.Application{}
	convert(next, merged)
	return merged
}

type object = map[string]any

func mergeFields(before, after, current object) object {
	next := object{}
	maps.Copy(next, current)
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		was, wasObject := before[name].(object)
		value := after[name]
		if is, isObject := value.(object); isObject || wasObject {
			held, _ := current[name].(object)
			value = mergeFields(was, is, held)
		} else if reflect.DeepEqual(before[name], value) {
			continue
		}
		next[name] = value
	}
	return withoutBlanks(next)
}

func fields(app *workspace.Application) (all object) {
	convert(app, &all)
	return withoutBlanks(all)
}

func withoutBlanks(all object) object {
	maps.DeleteFunc(all, func(_ string, value any) bool {
		inner, isObject := value.(object)
		return value == nil || isObject && len(inner) == 0
	})
	return all
}

func convert(from, into any) {
	data, err := json.Marshal(from)
	if err = cmp.Or(err, json.Unmarshal(data, into)); err != nil {
		panic(err) // a record is plain data
	}
}
