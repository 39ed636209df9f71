# Builds the examples against an installed Hooke. With WITH_CXX off it is a project in C alone.
cmake_minimum_required(VERSION 3.16)
project(consumer C)

option(WITH_CXX "Build the C++ example too" ON)
if(WITH_CXX)
  enable_language(CXX)
endif()

find_package(hooke 0.1 REQUIRED)

foreach(library hooke static)
  add_executable(rollback_${library} ../../rollback.c)
  target_link_libraries(rollback_${library} PRIVATE hooke::${library})
endforeach()

if(WITH_CXX)
  add_executable(first_spring ../../first_spring.cpp)
  target_link_libraries(first_spring PRIVATE hooke::hooke)
endif()
