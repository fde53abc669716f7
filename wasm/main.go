//go:build js && wasm

// Command wasm is the core as the page's Worker runs it. It defines one function:
//
//	topolens(messageJSON, [[key, text], ...]) -> [answerJSON, body]
//
// It calls onProgress(share) during long work. With the tag "first" it has only what the first picture needs.
package main

import (
	"runtime"
	"runtime/debug"
	"syscall/js"

	"topolens/wasm/bridge"
)

func main() {
	// On one thread a collection stops the work, and the heap is small: collect less often, up to a point.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(400 << 20)
	// The collector counts these bytes, and so lets a usual draw finish without it.
	ballast := make([]byte, 8<<20)
	defer runtime.KeepAlive(ballast)

	b := bridge.New()
	b.OnProgress = func(share float64) { js.Global().Call("onProgress", share) }
	js.Global().Set("topolens", js.FuncOf(func(_ js.Value, args []js.Value) any {
		for i := range args[1].Length() {
			keyAndText := args[1].Index(i)
			b.Put(keyAndText.Index(0).String(), keyAndText.Index(1).String())
		}
		answer, body := b.Call(args[0].String())
		return []any{answer, body}
	}))
	select {}
}
