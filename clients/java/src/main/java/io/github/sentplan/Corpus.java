package io.github.sentplan;

import io.github.sentplan.v1.CorpusFault;
import io.github.sentplan.v1.Entity;
import io.github.sentplan.v1.Error;
import io.github.sentplan.v1.Example;
import io.github.sentplan.v1.ReadCorpusResponse;
import io.github.sentplan.v1.TableDescription;
import io.grpc.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What a corpus file and its entity table hold. */
public final class Corpus {
    private static final int SHOWN_FAULTS = 20;

    private final ReadCorpusResponse whole;

    Corpus(List<ReadCorpusResponse> parts) {
        ReadCorpusResponse.Builder builder = ReadCorpusResponse.newBuilder();
        parts.forEach(builder::mergeFrom);
        whole = builder.build();
    }

    /**
     * The examples, in the order of the file.
     *
     * @throws SentplanException.InvalidArgument if any row could not be read
     */
    public List<Example> examples() {
        if (faults().isEmpty()) {
            return validExamples();
        }
        Map<String, String> shown = new LinkedHashMap<>();
        StringJoiner message = new StringJoiner("\n");
        faults().stream().limit(SHOWN_FAULTS).forEach(fault -> {
            shown.put(fault.getSource(), fault.getMessage());
            message.add(fault.getSource() + ": " + fault.getMessage());
        });
        if (faults().size() > SHOWN_FAULTS) {
            message.add("and " + (faults().size() - SHOWN_FAULTS) + " more");
        }
        Error.Builder error = Error.newBuilder()
                .setCode(Status.Code.INVALID_ARGUMENT.value())
                .setReason("INVALID_EXAMPLES")
                .setMessage(message.toString())
                .putMetadata("invalid_count", String.valueOf(faults().size()));
        throw SentplanException.of(error.build(), shown);
    }

    /** The examples, without the rows that could not be read. */
    public List<Example> validExamples() {
        return whole.getExamplesList();
    }

    /** The rows that could not be read. */
    public List<CorpusFault> faults() {
        return whole.getFaultsList();
    }

    /** The sheets, columns and fields of a spreadsheet. Empty for any other file. */
    public TableDescription table() {
        return whole.getTable();
    }

    /** The entities, if a table was given. */
    public List<Entity> entities() {
        return whole.getEntitiesList();
    }
}
