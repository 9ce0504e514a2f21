// Stands in for Jackson's Kotlin module. The models name each property in an annotation, so plain Jackson reads them.

package com.fasterxml.jackson.module.kotlin

import com.fasterxml.jackson.databind.ObjectMapper

fun jacksonObjectMapper() = ObjectMapper()
