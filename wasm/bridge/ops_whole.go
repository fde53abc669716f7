//go:build !first

package bridge

import (
	"maps"

	"topolens/internal/input"
	"topolens/internal/savedmap"
	"topolens/system"
	"topolens/workspace"
)

// ops has those that the page's first picture does not need, too.
func ops() map[string]operation {
	all := map[string]operation{
		"provision": op((*Bridge).provision), "compare": op((*Bridge).compare), "share": op((*Bridge).share), "share-both": op((*Bridge).shareBoth),
		"inspect-change": op((*Bridge).inspectChange),
		"read-recording": op((*Bridge).readRecording), "gather": op((*Bridge).gather), "running": op((*Bridge).drawRunning),
		"inspect-running": op((*Bridge).inspectRunning), "example": op((*Bridge).example),
		"map": op((*Bridge).drawMap), "inspect-map": op((*Bridge).inspectMap), "export-map": op((*Bridge).exportMap),
		"list": op((*Bridge).list), "open": op((*Bridge).open), "load": op((*Bridge).load),
		"configure": op((*Bridge).configure), "settings-for": op((*Bridge).settingsFor),
		"add": edit(add), "keep": edit(keep), "save": edit(save), "delete": edit(remove), "clear": edit(clearAll),
		"go-back": edit(goBack), "catch-up": edit(catchUp), "undo": edit(undo),
	}
	maps.Copy(all, firstOps())
	return all
}

// mapState follows from the texts "saved" and "published".
type mapState struct {
	catalogue *savedmap.Map
	system    *system.Map
}

func read(file input.File) ([]*workspace.Application, error) { return input.Read(file) }
