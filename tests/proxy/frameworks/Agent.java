// An agent in a language that we do not read, on Chat Completions. It needs no library, so it picks at JSON by pattern.
import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Pattern;

public class Agent {
    static final String TOOLS = tool("get_order", "Look up the status of an order.") + ","
        + tool("get_invoice", "Fetch the invoice for an order.");
    static final HttpClient CLIENT = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static String tool(String name, String description) {
        return """
            {"type": "function", "function": {"name": "%s", "description": "%s", "parameters":
             {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}}}"""
            .formatted(name, description);
    }

    static String run(String name) {
        return name.contains("invoice") ? "42 dollars" : "shipped";
    }

    static String answer(String said) throws Exception {
        var messages = "{\"role\": \"user\", \"content\": %s}".formatted(said);
        var reply = ask(messages);
        while (reply.contains("\"function\"")) {
            String id = last("id", reply), name = last("name", reply);
            messages += """
                , {"role": "assistant", "tool_calls": [{"id": %s, "type": "function", "function": {"name": %s, "arguments": %s}}]},
                {"role": "tool", "tool_call_id": %s, "content": "%s"}""".formatted(id, name, last("arguments", reply), id, run(name));
            reply = ask(messages);
        }
        return last("content", reply);
    }

    static String ask(String messages) throws Exception {
        var body = "{\"model\": \"gpt-5.4-mini\", \"messages\": [%s], \"tools\": [%s]}".formatted(messages, TOOLS);
        var request = HttpRequest.newBuilder(URI.create(System.getenv("OPENAI_BASE_URL") + "/chat/completions"))
            .header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(body));
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
    }

    /** The last string under this key, still quoted. */
    static String last(String key, String json) {
        var found = Pattern.compile("\"" + key + "\": ?(\"(?:[^\"\\\\]|\\\\.)*+\")").matcher(json).results().toList();
        return found.get(found.size() - 1).group(1);
    }

    public static void main(String[] arguments) throws Exception {
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(System.getenv("PORT"))), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                var said = last("content", new String(exchange.getRequestBody().readAllBytes()));
                var body = "{\"reply\": %s}".formatted(answer(said)).getBytes();
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            } catch (Exception error) {
                error.printStackTrace();
            }
        });
        server.start();
    }
}
