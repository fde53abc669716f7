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
	// WebAssembly has one thread, so garbage collection pauses the work. The heap is small, so collect less often, up to a memory limit.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(400 << 20)
	// The ballast raises the heap size at which a collection starts, so that a typical draw needs no collection.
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
