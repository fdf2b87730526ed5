export { decodeFeed, type Feed } from './feed.ts';
export { feedName, type PollOptions, pollFeed } from './poll.ts';
export { type FeedContext, type FeedReading, readFeed } from './read-feed.ts';
