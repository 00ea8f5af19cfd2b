// Package alerts notifies admins of faults: one alert for each, and none is lost.
//
// Its two stages communicate only through the store. The planner reads a
// cluster's change log and present state, decides which alerts go to which
// destinations, and commits those messages together with its position. A
// dispatcher for each destination then delivers its queue in order, and retries
// each message until it is accepted or permanently refused. A crash between a
// delivery and the saving of its position repeats the message under the same id.
package alerts
