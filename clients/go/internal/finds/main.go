//go:build unix

// Finds is a closed-loop load on a server on this machine, for bench/go. It prints the requests a
// second, and its own processor time a request in microseconds.
//
//	finds [-profile FILE] PORT DEPTH SECONDS MAP SCENARIOS
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand"
	"os"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"octway.example/octway.git/clients/go/octway"
	"octway.example/octway.git/clients/go/octwayclient"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// readFinds reads a Moving AI scenario file. It shuffles, so that no query warms a cache for the next.
func readFinds(name, file string) []octwayclient.Find {
	text, err := os.ReadFile(file)
	check(err)
	var finds []octwayclient.Find
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		var unused string
		var start octway.Cell
		var goal pb.Goal
		_, err := fmt.Sscan(line, &unused, &unused, &unused, &unused, &start.X, &start.Y, &goal.X, &goal.Y)
		check(err)
		finds = append(finds, octwayclient.Find{
			World: &pb.World{Map: name}, Starts: []octway.Cell{start}, Goals: []*pb.Goal{&goal}})
	}
	rand.New(rand.NewSource(1)).Shuffle(len(finds), func(i, j int) { finds[i], finds[j] = finds[j], finds[i] })
	return finds
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func main() {
	profile := flag.String("profile", "", "write a CPU profile to this file")
	if flag.Parse(); flag.NArg() != 5 {
		log.Fatal("usage: finds [-profile FILE] PORT DEPTH SECONDS MAP SCENARIOS")
	}
	depth, err := strconv.Atoi(flag.Arg(1))
	check(err)
	duration, err := time.ParseDuration(flag.Arg(2) + "s")
	check(err)
	finds := readFinds(flag.Arg(3), flag.Arg(4))
	client, err := octwayclient.New(octwayclient.Options{Addresses: []string{"127.0.0.1:" + flag.Arg(0)}})
	check(err)
	defer client.Close()
	if *profile != "" {
		file, err := os.Create(*profile)
		check(err)
		check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}

	var asked atomic.Int64
	var isOver atomic.Bool
	var callers sync.WaitGroup
	began, usedBefore := time.Now(), processorTime()
	for i := 0; i < depth; i++ {
		callers.Add(1)
		go func() {
			defer callers.Done()
			for !isOver.Load() {
				_, err := client.Find(context.Background(), finds[asked.Add(1)%int64(len(finds))])
				check(err)
			}
		}()
	}
	time.Sleep(duration)
	isOver.Store(true)
	callers.Wait()
	count, used := float64(asked.Load()), processorTime()-usedBefore
	fmt.Printf("%.0f %.3f\n", count/time.Since(began).Seconds(), float64(used.Microseconds())/count)
}
