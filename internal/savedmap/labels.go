package savedmap

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"topolens/workspace"
)

// labelApart renames each label that another application on its site goes by too. It takes as many folders of the
// file's path as it needs, as in a/describe, and a number if those do not help. The others keep their names.
func labelApart(apps, others []*workspace.Application) {
	type name struct{ id, site string }
	namesakes := map[name][]*workspace.Application{}
	taken := map[name]bool{}
	for _, app := range slices.Concat(others, apps) {
		namesakes[name{app.ID, app.Site}] = append(namesakes[name{app.ID, app.Site}], app)
		taken[name{app.ID, app.Site}] = true
	}
	depths := map[name]int{}
	numbers := map[name]int{}
	for _, app := range apps {
		own := name{app.ID, app.Site}
		if !app.IDIsLabel || len(namesakes[own]) == 1 {
			continue
		}
		if _, known := depths[own]; !known {
			depths[own] = foldersToTellApart(namesakes[own])
		}
		app.ID = path.Join(lastFolders(app, depths[own]), own.id)
		keepsIt := app.ID == own.id && app == namesakes[own][0]
		for stem := (name{app.ID, app.Site}); !keepsIt && taken[name{app.ID, app.Site}]; {
			numbers[stem]++
			app.ID = stem.id + "." + strconv.Itoa(numbers[stem]+1)
		}
		taken[name{app.ID, app.Site}] = true
	}
}

// foldersToTellApart is the fewest that tell as many apart as the whole paths do.
func foldersToTellApart(apps []*workspace.Application) (depth int) {
	different := func(depth int) int {
		seen := map[string]bool{}
		for _, app := range apps {
			seen[lastFolders(app, depth)] = true
		}
		return len(seen)
	}
	for most := different(math.MaxInt); different(depth) < most; {
		depth++
	}
	return depth
}

func lastFolders(app *workspace.Application, count int) string {
	folders := strings.Split(path.Dir(cmp.Or(app.ReadAs, readAs(app))), "/")
	// A file that is just called topology has its folder's name already.
	if last := len(folders) - 1; folders[last] == app.Origin.Label {
		folders = folders[:last]
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "" || folder == "." || folder == ".." })
	return strings.Join(folders[max(0, len(folders)-count):], "/")
}
