// Follows the open conflicts, and resumes where it was when the connection drops.
//   npm install ws && node websocket-client.mjs http://127.0.0.1:8080
import { WebSocket } from 'ws';

const [url = 'http://127.0.0.1:8080'] = process.argv.slice(2);
const token = process.env.OMLOOP_TOKEN;

/** @type {Map<string, import('omloop').Conflict>} */
let open = new Map();
let resume = '';

function connect() {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const socket = new WebSocket(`${url.replace(/^http/, 'ws')}/api/stream${resume}`, { headers });
  socket.on('message', (data) => {
    /** @type {import('omloop').StreamMessage} */
    const message = JSON.parse(String(data));
    if (message.type === 'snapshot') {
      open = new Map(message.conflicts.map((conflict) => [conflict.id, conflict]));
      console.log(`snapshot ${message.seq}: ${open.size} open`);
    } else if (message.type === 'change') {
      const { change, conflict, seq } = message;
      if (change === 'closed') open.delete(conflict.id);
      else open.set(conflict.id, conflict);
      console.log(`${change} ${seq}: ${open.size} open. ${conflict.message}`);
    } else return;
    resume = `?stream=${message.stream}&after=${message.seq}`;
  });
  socket.on('error', (error) => console.error(error.message));
  socket.on('close', () => setTimeout(connect, 1000));
}

connect();
