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

// labelApart renames each application whose id is a file name that another application on its site also uses.
// It adds as many folders of the file's path as needed, as in a/describe, or else a number. The applications in others keep their ids.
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

// foldersToTellApart returns the smallest number of folders that distinguishes as many applications as the full paths do.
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
	// A file that is just called "topology" already uses its folder's name.
	if last := len(folders) - 1; folders[last] == app.Origin.Label {
		folders = folders[:last]
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "" || folder == "." || folder == ".." })
	return strings.Join(folders[max(0, len(folders)-count):], "/")
}
