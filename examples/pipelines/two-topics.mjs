// Keeps the last event about each trip and unit in a grid map, from the service's two input topics. Try it with:
//   omloop pipeline run examples/pipelines/two-topics.mjs --kafka localhost:9092

import { Grid, textField } from 'omloop/grid';
import { from, gridMap, kafkaTopics } from 'omloop/pipelines';

const prefix = process.env.OMLOOP_TOPIC_PREFIX ?? 'omloop';

const grid = new Grid();
const latest = grid.map('latest')({ fields: { type: textField((event) => event.type) }, hash: ['type'] });

grid.onCommit(() => {
  console.log(
    `${latest.size} trips and units, ${latest.find('type', 'trip.delayed').length} last heard of as delayed`,
  );
});

export default from(kafkaTopics(`${prefix}.train-events`, `${prefix}.material-events`))
  .map((record) => JSON.parse(record.valueText), 'parse')
  .filter((event) => event?.trip ?? event?.unit, 'about a trip or unit')
  .map((event) => ({ key: event.trip ? `trip ${event.trip}` : `unit ${event.unit}`, value: event }), 'entry')
  .to(gridMap(grid, latest));
