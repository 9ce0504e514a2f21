// Prints what the models make of the answers in each file, as a line of JSON, and then what they send.

import java.io.File
import whist.infrastructure.Serializer
import whist.models.*

val mapper = Serializer.jacksonObjectMapper

fun main(files: Array<String>) {
    for (answers in files.map { mapper.readTree(File(it)) }) {
        val page = mapper.treeToValue(answers["page"], EventPage::class.java)
        val read = mapOf(
            "view" to mapper.treeToValue(answers["view"], TableView::class.java),
            "page" to page,
            "problem" to mapper.treeToValue(answers["problem"], Problem::class.java),
            "classes" to page.events.map { it.javaClass.simpleName },
            "described" to page.events.mapNotNull(::describe),
        )
        println(mapper.writeValueAsString(read))
    }
    val nulls = listOf(CreateTableRequest(Variant.classic, turnSeconds = null), ChangeEmailRequest(null, "password"))
    println(mapper.writeValueAsString(mapOf("bare" to bareRequests(), "nulls" to nulls)))
}
