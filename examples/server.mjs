// Answers /?text=... with the most frequent words.

import { mostFrequent } from "./tally.mjs";

export default {
  fetch(request) {
    const text = new URL(request.url).searchParams.get("text") ?? "add a text to the query";
    return Response.json(mostFrequent(text, 10));
  },
};
