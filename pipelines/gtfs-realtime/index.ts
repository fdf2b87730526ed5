export { decodeFeed, type Feed, looksLikeFeed, MAX_FEED_BYTES } from './feed.ts';
export { feedName, type PollOptions, pollFeed } from './poll.ts';
export { type FeedContext, type FeedReading, readFeed } from './read-feed.ts';
