// Package octway is the decoder: paths, walks, timelines, the clock estimate, and conversions to
// text and to the game's world. It needs only the standard library, and opens no socket.
//
// Positions and lengths are in millionths of a cell. Time is the game's own integer clock, in
// milliseconds or ticks, from 0 to [MaxTime]. Every octway library gives the same results, bit for
// bit.
package octway
